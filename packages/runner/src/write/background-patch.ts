import type { Outcome } from '@keelson/causation'
import { backoffDelay, messageOf, sleep } from '@keelson/contracts'
import type { PendingPatch } from '@keelson/patch'
import type { Handler } from '@keelson/registry'
import { type Body, bodyIn, loggerFor, type ObjectKey, type LeaderContext } from '../model/context.ts'
import type { Delivery } from '../model/tracked-object.ts'
import { conflictCounter } from './guarded-write.ts'
import { deliverResult } from './patch.ts'

export interface Parcel {
  readonly uid: string
  readonly handler: Handler
  readonly patch: PendingPatch
  /** The most attempts. */
  readonly tries: number
  /** Ends the retries, but not the first attempt. */
  readonly signal: AbortSignal
}

const BACKOFF = { initial: 200, max: 30_000 }

/** Writes the patch of a handler that runs beside the syncs. Gives the bodies that it left, and logs a failure. */
export async function sendPatch(
  context: LeaderContext,
  key: ObjectKey,
  { uid, handler, patch, tries, signal }: Parcel,
): Promise<Body[]> {
  const logger = loggerFor(context, key, handler)
  const delivery: Delivery = { handler, patch, outcome: { type: 'success' }, writes: [], delivered: new Set() }
  for (let failures = 1; ; failures++) {
    try {
      await deliver(context, key, uid, delivery)
      break
    } catch (error) {
      const isLast = failures >= tries || signal.aborted
      if (isLast) delivery.outcome = { type: 'error', message: messageOf(error) }
      if (isLast) break
      if (failures === 1) logger.warn(`Cannot write the patch yet. ${messageOf(error)}`)
      await sleep(context.clock, backoffDelay(BACKOFF, failures, Math.random()), signal).catch(() => {})
    }
  }
  const outcome: Outcome = delivery.outcome
  if (outcome.type === 'error') logger.error(`The patch of the ${handler.kind} handler is dropped. ${outcome.message}`)
  return delivery.writes.map(({ after }) => after)
}

async function deliver(context: LeaderContext, key: ObjectKey, uid: string, delivery: Delivery): Promise<void> {
  const onConflict = conflictCounter()
  for (let body; (body = bodyIn(key, uid)) && !(await deliverResult(context, key, delivery, body));) onConflict()
}
