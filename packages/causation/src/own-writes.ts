// A handler's own patch must not look like an edit, or a handler that stamps the time would run for ever.

import { applyDiff, diff, type DiffItem, isEqual, valueAt } from '@keelson/diff'
import { NotKept, type Progress, withProgress } from '@keelson/progress'
import { type Handler, watchesChanges } from '@keelson/registry'
import { absorbInLevels } from './levels.ts'
import { nameOf } from './local.ts'
import type { Standing } from './outcome.ts'
import { recordOf } from './records.ts'
import type { Scene } from './situation.ts'
import {
  type Body,
  fromSeen,
  sharesEssence,
  type Subject,
  targetOf,
  toSeen,
  watchedPath,
  watchedValue,
} from './watched.ts'

export interface OwnPatch {
  /** Undefined for the operator's own bookkeeping, to which admission may have added a label or annotation. */
  readonly writer: Handler | undefined
  /** The body that the write was guarded on, and the server's answer. They differ by this write alone. */
  readonly before: Body
  readonly after: Body
}

/**
 * Counts a handler's write as seen by the handler itself, and its labels and annotations as seen by every handler
 * on the whole object. To the other handlers, the rest is a change like any other.
 */
export function absorbOwnPatch(standing: Standing, scene: Omit<Scene, 'body'>, patch: OwnPatch): Standing {
  const before: Subject = { ...scene, body: patch.before }
  const after: Subject = { ...scene, body: patch.after }
  let { state, local } = standing
  for (const handler of scene.handlers) {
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
      const requeue = local.requeues[nameOf(handler)]
      if (requeue) local = { ...local, requeues: { ...local.requeues, [nameOf(handler)]: { ...requeue, target } } }
    }
    state = withProgress(state, kind, id, progress)
  }
  // An idle timer waits for others to stop editing.
  if (local.essence && local.essence.target === targetOf(before, []))
    local = { ...local, essence: { ...local.essence, target: targetOf(after, []) } }
  return { state, local: absorbInLevels(local, scene, patch) }
}

function withSeen(progress: Progress, before: Subject, changes: readonly DiffItem[]): Progress {
  const { field = [] } = progress
  let seen = fromSeen(before, progress, watchedValue(before, field))
  for (const change of changes) {
    // Where the handler has yet to see someone else's edit, it is due anyway, and that edit must not be hidden.
    const isUnseen = !isEqual(valueAt(seen, change.path), change.before)
    const isBlocked = change.path.some((_, depth) => !isOpen(valueAt(seen, change.path.slice(0, depth))))
    if (!isUnseen && !isBlocked) seen = applyDiff(seen, [change])
  }
  return { ...progress, seen: toSeen(before, field, seen) }
}

function isOpen(value: unknown): boolean {
  return typeof value === 'object' && !Array.isArray(value) && !(value instanceof NotKept)
}
