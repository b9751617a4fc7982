// What the layers tell the metrics. Every string here becomes a label, so none may come from an object.

export type CallResult = 'success' | 'requeue' | 'error' | 'permanent' | 'timeout' | 'interrupted'

export type ReviewResult = 'allowed' | 'denied' | 'error' | 'timeout'

/** `controller` is a kind, and `name` one of its queues. */
export interface QueueName {
  readonly controller: string
  readonly name: string
}

export interface Meter {
  /** `code` is undefined if no answer came. */
  request(host: string, method: string, code: number | undefined, ms: number): void
  listed(resource: string): void
  queued(queue: QueueName): void
  /** A run has ended. */
  worked(queue: QueueName, waitedMs: number, ms: number): void
  called(controller: string, handler: string, result: CallResult, ms: number): void
  /** An object cannot be handled, for a reason outside the handlers. */
  problem(controller: string): void
  leaseLost(): void
  /** `webhook` is the path of a handler. */
  reviewed(webhook: string, result: ReviewResult, ms: number): void
}
