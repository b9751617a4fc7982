// Writes what a handler put in its patch. This comes before its success is stored.

import { isSecret } from '@keelson/causation'
import { ApiError, messageOf } from '@keelson/contracts'
import { formatPath, isEqual } from '@keelson/diff'
import { applyMergePatch, findUnkept, type SplitPatch, splitPatch } from '@keelson/patch'
import { redact } from './redact.ts'
import { type Body, fieldManagerOf, loggerFor, type Part, type Runtime, type Slot, type Unsaved } from './subject.ts'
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
  resolveDoubt(unsaved, start)
  const statusSubresource = await hasStatusSubresource(slot)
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
    if (!patch || unsaved.delivered.has(part)) continue
    const writer = unsaved.task.handler
    try {
      const after = await guardedWrite(runtime, slot, body, patch, {
        part,
        fieldManager: fieldManagerOf(`${runtime.name}/${writer.id}`),
      })
      if (!after) return undefined
      noteDelivery(unsaved, part, body, after)
      const lost = findUnkept(isSecret(after) ? { ...patch, stringData: undefined } : patch, after)
      if (!statusSubresource && lost.some(([first]) => first === 'status')) {
        // The CRD may have gained the subresource since discovery. If so, the status is still to be sent.
        await runtime.client.discovery.refresh()
        if (await hasStatusSubresource(slot)) return undefined
      }
      warnOfLosses(runtime, slot, unsaved, lost)
      body = after
    } catch (error) {
      if (isRefusal(error)) {
        reject(unsaved, `The server rejects its patch. ${messageOf(error)}`)
      } else if (body.metadata.deletionTimestamp && writer.kind !== 'delete') {
        // The work is about to be undone, and a patch that cannot land must not hold that up.
        Object.assign(unsaved, { patch: undefined, outcome: { type: 'interrupted' } } satisfies Partial<Unsaved>)
      } else {
        unsaved.inDoubt = { part, before: body, patch }
        throw error
      }
      break
    }
  }
  return body
}

function noteDelivery(unsaved: Unsaved, part: Part, before: Body, after: Body): void {
  unsaved.delivered.add(part)
  unsaved.writes.push({ writer: unsaved.task.handler, before, after })
}

/** A write whose reply was lost has landed if the body now bears it out. Sending it again would repeat a transform. */
function resolveDoubt(unsaved: Unsaved, body: Body): void {
  if (!unsaved.inDoubt) return
  const { part, before, patch } = unsaved.inDoubt
  if (unsaved.delivered.has(part) || !isEqual(applyMergePatch(body, patch), body)) return
  noteDelivery(unsaved, part, before, applyMergePatch(before, patch) as unknown as Body)
}

/** The server objects to what was sent, by its own rules or an admission policy's. A missing grant is not that. */
function isRefusal(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false
  // An object that is too large for etcd comes back as a 500.
  if (/request is too large|message larger than max/.test(error.status.message ?? '')) return true
  return error.isInvalid || (error.isForbidden && /denied (the )?request/.test(error.status.message ?? ''))
}

/** A handler that failed anyway keeps its own error, which says more. */
function reject(unsaved: Unsaved, message: string): void {
  unsaved.patch = undefined
  if (unsaved.outcome.type === 'success')
    unsaved.outcome = { type: 'error', message: redact(message, unsaved.task.body) }
}

async function hasStatusSubresource({ kind }: Slot): Promise<boolean> {
  return (await kind.api.describe()).subresources.includes('status')
}

function warnOfLosses(runtime: Runtime, slot: Slot, { task }: Unsaved, lost: readonly string[][]): void {
  const { warned } = slot.kind
  const paths = lost.map(formatPath).join(', ')
  if (paths === '' || warned.has(paths) || warned.size >= MAX_WARNINGS) return
  warned.add(paths)
  loggerFor(runtime, slot, task.handler).warn(
    `The server did not keep ${paths} as written. Check that the kind's schema has them.`,
  )
}
