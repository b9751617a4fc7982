// Writes a call's steps and patches to its object while the call is running, and looks at the object before each step.

import { endsOnMismatch, type OwnPatch, reasonToStop, type Task } from '@keelson/causation'
import { KeelsonError, type StopReason } from '@keelson/contracts'
import { applyMergePatch, type PendingPatch } from '@keelson/patch'
import { isCleanup, matchesObject } from '@keelson/registry'
import type { CheckpointWriter } from '../../invoke/checkpoint.ts'
import { objectContext, parseSpec } from '../../invoke/object-context.ts'
import type { LeaderContext, Writing } from '../../model/context.ts'
import type { ObjectInstance } from '../../model/object-instance.ts'
import { PatchDelivery } from '../../model/pending-result.ts'
import { type Body, bodyIn } from '../../model/served-kind.ts'
import type { TrackedObject } from '../../model/tracked-object.ts'
import { loggerFor } from '../../report/channels.ts'
import { readLive } from '../../write/live-reads.ts'
import { deliverPatch } from '../../write/patch.ts'
import { retry, writeToNewest } from '../../write/retry.ts'
import { saveState } from '../../write/state.ts'

export function checkpointWriter(
  context: Writing & Pick<LeaderContext, 'fence'>,
  object: TrackedObject,
  { uid, memo, state: store }: ObjectInstance,
  task: Task,
): CheckpointWriter {
  const { handler } = task
  const writes: OwnPatch[] = []
  let last: Promise<unknown> | undefined
  let isClosed = false

  /** Steps may run side by side, but their requests take turns. */
  function inTurn<Result>(
    what: string,
    signal: AbortSignal,
    request: () => Promise<Result>,
  ): Promise<Result | undefined> {
    const options = { what, signal, logger: loggerFor(context, object, handler), backoff: 'checkpoint' } as const
    const turn = Promise.resolve(last).then(() =>
      retry(context, options, async () => (isClosed ? undefined : request())),
    )
    last = turn.catch(() => {})
    return turn
  }

  async function matches(body: Body): Promise<boolean> {
    return matchesObject(handler, objectContext(object.kind, body, await parseSpec(handler.typed, body), memo))
  }

  /** Asks the server, once our writes have landed. The object of an optional cleanup may have left the watch, or have gone. */
  async function newestForCleanup(signal: AbortSignal): Promise<Body | undefined> {
    const live = object.tombstones.find(uid)?.wasDeleted
      ? undefined
      : await inTurn('read the object', signal, () => readLive(context.cache, object, task.body))
    return bodyIn(object, uid) ?? (live?.metadata.uid === uid ? live : object.tombstones.find(uid)?.body)
  }

  /** Once written, a patch that fails the filters would look like a user calling off the cleanup, and a retry would stop. */
  async function wouldEndCleanup(patch: PendingPatch): Promise<boolean> {
    const newest = bodyIn(object, uid)
    if (!newest) return false
    let patched: Body
    try {
      patched = applyMergePatch(newest, patch.resolve(newest)) as unknown as Body
    } catch {
      // The attempt to write the patch reports this error.
      return false
    }
    const fits = (body: Body): Promise<boolean> => matches(body).catch(() => false)
    return !(await fits(patched)) && (await fits(newest))
  }

  return {
    writes,
    newestBody: () => bodyIn(object, uid),
    wouldEndCleanup: endsOnMismatch(handler) ? wouldEndCleanup : undefined,
    async checkBeforeStep(signal): Promise<StopReason | undefined> {
      const newest = isCleanup(handler) ? await newestForCleanup(signal) : bodyIn(object, uid)
      const reason = newest && newest !== task.body ? await reasonToStop(task, writes, newest, matches) : undefined
      // If the Lease has expired unnoticed, this aborts the call's signal.
      context.fence.check()
      return reason
    },
    async writePatch(patch, signal): Promise<void> {
      const delivery = new PatchDelivery(handler, patch)
      let recorded = 0
      await inTurn('store the patch', signal, () =>
        writeToNewest(object, uid, (body) => deliverPatch(context, object, delivery, body)).finally(() => {
          writes.push(...delivery.writes.slice(recorded))
          recorded = delivery.writes.length
        }),
      )
      const { outcome } = delivery
      if (outcome.type !== 'success')
        throw new KeelsonError('message' in outcome ? outcome.message : 'The object is being deleted.')
    },
    writeState: (what, state, finalizer, signal) =>
      inTurn(`store ${what}`, signal, () =>
        writeToNewest(object, uid, async (body) => {
          const saved = await saveState(context, object, store, body, { state: state(), finalizer })
          if (typeof saved === 'object') writes.push(saved)
          return saved
        }),
      ),
    async close(): Promise<unknown> {
      isClosed = true
      return last
    },
  }
}
