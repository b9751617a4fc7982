// A handler's own patch must not look like an edit, or a handler that stamps the time would run for ever.

import { applyDiff, diff, type DiffItem, isEqual, valueAt } from '@keelson/diff'
import { NotKept, type Progress, withProgress } from '@keelson/progress'
import { type Handler, watchesChanges } from '@keelson/registry'
import { absorbInLevels } from './levels.ts'
import type { ObjectState } from './outcome.ts'
import type { HandledObject } from './plan-types.ts'
import { recordOf } from './records.ts'
import { handlerKey } from './volatile.ts'
import {
  type Body,
  fromSeen,
  sharesEssence,
  type Snapshot,
  targetOf,
  toSeen,
  watchedPath,
  watchedValue,
} from './watched.ts'

export interface OwnPatch {
  /** The handler that made the patch. Undefined for a write of the state, to which a webhook may have added a label. */
  readonly writer: Handler | undefined
  /** The body that the write was guarded on, and the server's answer. They differ by this write alone. */
  readonly before: Body
  readonly after: Body
}

/**
 * Counts a handler's write as seen by the handler itself, and its labels and annotations as seen by every handler
 * on the whole object. To the other handlers, the rest is a change like any other.
 */
export function absorbOwnPatch(known: ObjectState, object: Omit<HandledObject, 'body'>, patch: OwnPatch): ObjectState {
  const before: Snapshot = { ...object, body: patch.before }
  const after: Snapshot = { ...object, body: patch.after }
  let { state, volatile } = known
  for (const handler of object.handlers) {
    const { kind, id } = handler
    const field = watchedPath(handler)
    let progress = recordOf(state, handler)
    if (!progress || (field.length === 0 && sharesEssence(patch.before, patch.after))) continue
    const changes = diff(watchedValue(before, field), watchedValue(after, field))
    if (changes.length === 0) continue

    const isTag = ({ path }: DiffItem): boolean => field.length === 0 && path[0] === 'metadata'
    const absorbed = handler === patch.writer ? changes : changes.filter(isTag)
    if (watchesChanges(handler)) progress = withSeen(progress, before, absorbed)
    if (absorbed.length === changes.length && progress.work?.target === targetOf(before, field)) {
      const target = targetOf(after, field)
      progress = { ...progress, work: { ...progress.work, target } }
      const requeue = volatile.requeues[handlerKey(handler)]
      if (requeue)
        volatile = { ...volatile, requeues: { ...volatile.requeues, [handlerKey(handler)]: { ...requeue, target } } }
    }
    state = withProgress(state, kind, id, progress)
  }
  // An idle timer waits for other writers to stop editing, so our own write does not restart its wait.
  if (volatile.essence && volatile.essence.target === targetOf(before, []))
    volatile = { ...volatile, essence: { ...volatile.essence, target: targetOf(after, []) } }
  return { state, volatile: absorbInLevels(volatile, object, patch) }
}

function withSeen(progress: Progress, before: Snapshot, changes: readonly DiffItem[]): Progress {
  const { field = [] } = progress
  const seen = fromSeen(before, progress, watchedValue(before, field))
  const absorbed = changes.filter((change) => {
    // If someone else has changed this path since the baseline, the baseline stays, so that their edit is not hidden.
    let part = seen
    for (const key of change.path) {
      if (!isOpen(part)) return false
      part = valueAt(part, [key])
    }
    return isEqual(part, change.before)
  })
  return { ...progress, seen: toSeen(before, field, applyDiff(seen, absorbed)) }
}

function isOpen(value: unknown): boolean {
  return typeof value === 'object' && !Array.isArray(value) && !(value instanceof NotKept)
}
