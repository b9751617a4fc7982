// Writes what a handler put in its patch. This comes before its success is stored.

import { isSecret, overridesOf, type OwnPatch, redact } from '@keelson/causation'
import { ApiError, messageOf, fieldManagerOf } from '@keelson/contracts'
import { formatPath, isEqual } from '@keelson/diff'
import { applyMergePatch, findUnkept, isJsonObject, type JsonObject, type SplitPatch, splitPatch } from '@keelson/patch'
import { sparingState } from '@keelson/progress'
import {
  type Body,
  loggerFor,
  type Part,
  type ObjectKey,
  type OperatorContext,
  type LeaderContext,
} from '../model/context.ts'
import type { Delivery } from '../model/tracked-object.ts'
import { guardedWrite, hasStatusSubresource } from './guarded-write.ts'

/** Gives a patch to send along with the last write of a result, from what that write is expected to do. */
export type Rider = (write: OwnPatch) => Promise<JsonObject | undefined>

const MAX_WARNINGS = 100

/**
 * Sends the parts that have not landed yet. Gives the body as it then is, or undefined after a conflict.
 * A part that changes nothing is not sent, and is looked at again if the body turns out to be stale.
 */
export async function deliverResult(
  context: LeaderContext,
  key: ObjectKey,
  delivery: Delivery,
  start: Body,
  rider?: Rider,
): Promise<Body | undefined> {
  if (!delivery.patch) return start
  resolveDoubt(delivery, start)
  const statusSubresource = await hasStatusSubresource(key)
  let parts: SplitPatch
  try {
    parts = splitPatch(sparingState(delivery.patch.resolve(start), start), { statusSubresource })
  } catch (error) {
    reject(context, delivery, start, `Its patch cannot be applied: ${messageOf(error)}`)
    return start
  }

  let body = start
  for (const part of ['object', 'status'] as const) {
    const patch = parts[part]
    if (!patch || delivery.delivered.has(part)) continue
    const writer = delivery.handler
    const extra =
      part === 'status'
        ? await rider?.({ writer, before: body, after: applyMergePatch(body, patch) as unknown as Body })
        : undefined
    const sent =
      extra && isJsonObject(patch.status) ? { status: { ...patch.status, ...(extra.status as JsonObject) } } : patch
    try {
      const after = await guardedWrite(context, key, body, sent, {
        part,
        fieldManager: fieldManagerOf(`${context.name}/${writer.id}`),
      })
      if (!after) return undefined
      noteDelivery(delivery, part, body, after)
      const lost = findUnkept(isSecret(after) ? { ...patch, stringData: undefined } : patch, after)
      if (!statusSubresource && lost.some(([first]) => first === 'status')) {
        // The CRD may have gained the subresource since discovery. If so, the status is still to be sent.
        await context.client.discovery.refresh()
        if (await hasStatusSubresource(key)) return undefined
      }
      warnOfLosses(context, key, delivery, lost)
      body = after
    } catch (error) {
      if (isRefusal(error)) {
        reject(context, delivery, body, `The server rejects its patch. ${messageOf(error)}`)
      } else if (
        body.metadata.deletionTimestamp &&
        (writer.kind !== 'delete' || overridesOf(body, context.name).skipsCleanup)
      ) {
        // The work is about to be undone, and a patch that cannot land must not hold that up.
        Object.assign(delivery, { patch: undefined, outcome: { type: 'interrupted' } } satisfies Partial<Delivery>)
      } else {
        delivery.inDoubt = { part, before: body, patch }
        throw error
      }
      break
    }
  }
  return body
}

function noteDelivery(delivery: Delivery, part: Part, before: Body, after: Body): void {
  delivery.delivered.add(part)
  delivery.writes.push({ writer: delivery.handler, before, after })
}

/** A write whose reply was lost has landed if the body now bears it out. Sending it again would repeat a transform. */
function resolveDoubt(delivery: Delivery, body: Body): void {
  if (!delivery.inDoubt) return
  const { part, before, patch } = delivery.inDoubt
  if (delivery.delivered.has(part) || !isEqual(applyMergePatch(body, patch), body)) return
  noteDelivery(delivery, part, before, applyMergePatch(before, patch) as unknown as Body)
}

/** The server objects to what was sent, by its own rules or an admission policy's. A missing grant is not that. */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false
  // An object that is too large for etcd comes back as a 500, and so does an apply that does not fit the schema.
  if (/request is too large|message larger than max|failed to create typed patch/.test(error.status.message ?? ''))
    return true
  return error.isInvalid || (error.isForbidden && /denied (the )?request/.test(error.status.message ?? ''))
}

/** A handler that failed anyway keeps its own error, which says more. */
export function reject(context: OperatorContext, delivery: Delivery, body: Body, message: string): void {
  delivery.patch = undefined
  delivery.declared = undefined
  if (delivery.outcome.type === 'success' || delivery.outcome.type === 'requeue')
    delivery.outcome = { type: 'error', message: context.redact(redact(message, body)) }
}

export function warnOfLosses(
  context: OperatorContext,
  key: ObjectKey,
  { handler }: Delivery,
  lost: readonly string[][],
): void {
  const { warned } = key.kind
  const paths = lost.map(formatPath).join(', ')
  if (paths === '' || warned.has(paths) || warned.size >= MAX_WARNINGS) return
  warned.add(paths)
  loggerFor(context, key, handler).warn(
    `The server did not keep ${paths} as written. Check that the kind's schema has them.`,
  )
}
