import type { Task } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import { createPatch, type Patch } from '@keelson/patch'
import type { Writing } from '../../model/context.ts'
import { PatchDelivery } from '../../model/pending-result.ts'
import type { ObjectKey } from '../../model/served-kind.ts'
import { loggerFor } from '../../report/channels.ts'
import { sendPatch } from '../../write/patch.ts'

const MAX_UNSENT_EDITS = 1000

/** A daemon may never end, so its edits are written as it makes them: one batch at a time, and in order. */
export function openPatchWriter(
  context: Writing,
  key: ObjectKey,
  { handler, body }: Task,
  signal: AbortSignal,
): { patch: Patch; close(): Promise<void> } {
  let next = createPatch()
  let unsent = 0
  let sending = Promise.resolve()
  let isClosed = false

  async function send(): Promise<void> {
    const patch = next
    next = createPatch()
    unsent = 0
    await sendPatch(context, key, body.metadata.uid, new PatchDelivery(handler, patch), { signal })
  }

  function warnOnce(): void {
    if (key.kind.warnings.isNew(`late ${handler.id}`))
      loggerFor(context, key, handler).warn('Its patch is dropped, because the daemon has ended or has been abandoned.')
  }

  function add(edit: () => void): void {
    if (isClosed) return warnOnce()
    if (unsent >= MAX_UNSENT_EDITS)
      throw new KeelsonError(`${unsent} edits of this daemon are waiting to be written. Patch less often.`)
    edit()
    if (unsent++ === 0) sending = sending.then(send)
  }

  return {
    patch: { merge: (partial) => add(() => next.merge(partial)), transform: (edit) => add(() => next.transform(edit)) },
    close(): Promise<void> {
      isClosed = true
      return sending
    },
  }
}
