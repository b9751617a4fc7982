// Writes what a handler put in its patch. This comes before its success is stored.

import { ApiError, messageOf } from '@keelson/contracts'
import { formatPath } from '@keelson/diff'
import { findUnkept, type JsonObject, splitPatch, type SplitPatch } from '@keelson/patch'
import { redact } from './redact.ts'
import { type Body, fieldManagerOf, loggerFor, type Runtime, type Slot, type Unsaved } from './subject.ts'
import { guardedWrite } from './write.ts'

const MAX_WARNINGS = 100

/**
 * Sends the parts that have not landed yet. Gives the body as it then is, or undefined after a conflict.
 * A part that changes nothing is not sent, and is looked at again if the body turns out to be stale.
 */
export async function deliverResult(
  runtime: Runtime,
  slot: Slot,
  unsaved: Unsaved,
  start: Body,
): Promise<Body | undefined> {
  if (!unsaved.patch) return start
  const statusSubresource = (await slot.kind.api.describe()).subresources.includes('status')
  let parts: SplitPatch
  try {
    parts = splitPatch(unsaved.patch.resolve(start), { statusSubresource })
  } catch (error) {
    reject(unsaved, `Its patch cannot be applied: ${messageOf(error)}`)
    return start
  }

  let body = start
  for (const part of ['object', 'status'] as const) {
    const patch = parts[part]
    if (!patch || unsaved.written.has(part)) continue
    const writer = unsaved.task.handler
    try {
      const after = await guardedWrite(runtime, slot, body, patch, {
        part,
        fieldManager: fieldManagerOf(`${runtime.name}/${writer.id}`),
      })
      if (!after) return undefined
      unsaved.written.set(part, { writer, before: body, after })
      await warnOfLosses(runtime, slot, unsaved, patch, after)
      body = after
    } catch (error) {
      if (!isRefusal(error)) throw error
      reject(unsaved, `The server rejects its patch. ${messageOf(error)}`)
      break
    }
  }
  return body
}

/** The server objects to what was sent, by its own rules or an admission policy's. A missing grant is not that. */
function isRefusal(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false
  return error.isInvalid || (error.isForbidden && /denied (the )?request/.test(error.status.message ?? ''))
}

/** A handler that failed anyway keeps its own error, which says more. */
function reject(unsaved: Unsaved, message: string): void {
  unsaved.patch = undefined
  if (unsaved.outcome.type === 'success')
    unsaved.outcome = { type: 'error', message: redact(message, unsaved.task.body) }
}

async function warnOfLosses(
  runtime: Runtime,
  slot: Slot,
  { task }: Unsaved,
  patch: JsonObject,
  stored: Body,
): Promise<void> {
  const { warned } = slot.kind
  const paths = findUnkept(patch, stored).map(formatPath).join(', ')
  if (paths === '' || warned.has(paths) || warned.size >= MAX_WARNINGS) return
  warned.add(paths)
  loggerFor(runtime, slot, task.handler).warn(
    `The server did not keep ${paths} as written. Check that the CRD's schema has them.`,
  )
  // The other cause is a status subresource that was added since discovery.
  await runtime.client.discovery.refresh().catch(() => {})
}
