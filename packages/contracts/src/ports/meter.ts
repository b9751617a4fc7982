// The interface through which the other packages report metrics. Every string argument becomes a metric label. To keep
// the number of series bounded, no such string may come from an object in the cluster, except in `contested`.

import type { Undone } from './referee.ts'

export type CallResult = 'success' | 'requeue' | 'error' | 'permanent' | 'timeout' | 'interrupted'

export type ReviewResult = 'allowed' | 'denied' | 'error' | 'timeout'

/** Identifies a work queue. `controller` names the kind, and `name` names one of that controller's queues. */
export interface QueueName {
  readonly controller: string
  readonly name: string
}

export interface Meter {
  /** Records a request to the API server. `code` is the HTTP status, or undefined if no response came. */
  request(host: string, method: string, code: number | undefined, ms: number): void
  listed(resource: string): void
  queued(queue: QueueName): void
  /** Records that a worker has finished an item, which waited in the queue for `waitedMs` and then took `ms`. */
  worked(queue: QueueName, waitedMs: number, ms: number): void
  called(controller: string, handler: string, result: CallResult, ms: number): void
  /** Records that an object cannot be processed for a reason outside the handlers, such as a failed write. */
  problem(controller: string): void
  /** Records that a contested field has been undone again. The meter itself bounds the number of fields and managers. */
  contested(controller: string, undone: Pick<Undone, 'field' | 'manager'>): void
  /** Records that an object has gone without its cleanup, or has left children behind. `reason` is one of a few words. */
  cleanupSkipped(controller: string, reason: string): void
  leaseLost(): void
  /** Records an answered webhook review. `webhook` is the URL path of the handler. */
  reviewed(webhook: string, result: ReviewResult, ms: number): void
}
