// Writes what a handler put in its `patch`. This always happens before the handler's success is stored.

import { isSecret, mayDropPatch, type OwnPatch, sparingConditions } from '@keelson/causation'
import { fieldManagerOf, messageOf } from '@keelson/contracts'
import { applyMergePatch, findUnkept, isJsonObject, type JsonObject, type SplitPatch, splitPatch } from '@keelson/patch'
import { sparingState } from '@keelson/progress'
import type { Writing } from '../model/context.ts'
import type { PatchDelivery } from '../model/pending-result.ts'
import { type Body, bodyIn, type ObjectKey } from '../model/served-kind.ts'
import { loggerFor } from '../report/channels.ts'
import { reportDroppedFields, reportUnwrittenPatch } from '../report/outcomes.ts'
import { redacted } from '../report/redaction.ts'
import { guardedWrite, hasStatusSubresource, isRefusal } from './guarded-write.ts'
import { retry, type RetryOptions, writeToNewest } from './retry.ts'

/** Returns a status patch to send in the same request as a handler's status, given what that request is expected to do. */
export type Piggyback = (write: OwnPatch) => Promise<JsonObject | undefined>

/**
 * Sends the parts of the patch that have not been written yet, and returns the body as it then is. A part that changes
 * nothing is not sent. It is looked at again if the body turns out to be stale.
 */
export async function deliverPatch(
  context: Writing,
  key: ObjectKey,
  delivery: PatchDelivery,
  start: Body,
  piggyback?: Piggyback,
): Promise<Body | 'conflict'> {
  if (!delivery.patch) return start
  delivery.resolveDoubt(start)
  const statusSubresource = await hasStatusSubresource(key)
  let parts: SplitPatch
  try {
    const edits = sparingState(delivery.patch.resolve(start), start)
    parts = splitPatch(sparingConditions(edits, start, key.kind.conditions.types), { statusSubresource })
  } catch (error) {
    delivery.reject(redacted(context, `Its patch cannot be applied: ${messageOf(error)}`, start))
    return start
  }

  const writer = delivery.handler
  const fieldManager = fieldManagerOf(`${context.name}/${writer.id}`)
  let body = start
  for (const part of ['object', 'status'] as const) {
    const patch = parts[part]
    if (!patch || delivery.isDelivered(part)) continue
    const extra =
      part === 'status'
        ? await piggyback?.({ writer, before: body, after: applyMergePatch(body, patch) as unknown as Body })
        : undefined
    const sent =
      extra && isJsonObject(patch.status) ? { status: { ...patch.status, ...(extra.status as JsonObject) } } : patch
    try {
      const after = await guardedWrite(context, key, body, sent, { part, fieldManager })
      if (after === 'conflict') return after
      delivery.noteWrite(body, after, part)
      const lost = findUnkept(isSecret(after) ? { ...patch, stringData: undefined } : patch, after)
      if (!statusSubresource && lost.some(([first]) => first === 'status')) {
        // The CRD may have gained the subresource since discovery. If so, the status is still to be sent.
        await context.client.discovery.refresh()
        if (await hasStatusSubresource(key)) return 'conflict'
      }
      reportDroppedFields(context, key, writer, lost)
      body = after
    } catch (error) {
      if (isRefusal(error))
        delivery.reject(redacted(context, `The server rejects its patch. ${messageOf(error)}`, body))
      else if (mayDropPatch(writer, { body, operator: context.name })) {
        loggerFor(context, key, writer).warn(
          `Its patch is dropped, because the object is being deleted. ${redacted(context, messageOf(error), body)}`,
        )
        delivery.abandon()
      } else {
        delivery.noteDoubt(part, body, patch)
        throw error
      }
      break
    }
  }
  return body
}

/** Writes the patch of a daemon or an event handler, which run outside the syncs. Returns the writes, and logs a failure. */
export async function sendPatch(
  context: Writing,
  key: ObjectKey,
  uid: string,
  delivery: PatchDelivery,
  { signal, tries }: Pick<RetryOptions, 'signal' | 'tries'>,
): Promise<readonly OwnPatch[]> {
  const { handler } = delivery
  const logger = loggerFor(context, key, handler)
  await retry(context, { what: 'write the patch', backoff: 'request', logger, signal, tries, hasLastTry: true }, () =>
    writeToNewest(key, uid, (body) => deliverPatch(context, key, delivery, body)),
  ).catch((error: unknown) => delivery.reject(messageOf(error)))
  if (delivery.writes.length === 0 && !bodyIn(key, uid)) reportUnwrittenPatch(context, key, delivery)
  if (delivery.outcome.type === 'error')
    logger.error(`The patch of the ${handler.kind} handler is dropped. ${delivery.outcome.message}`)
  return delivery.writes
}
