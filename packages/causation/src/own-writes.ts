// A handler's own patch must not look like an edit, or a handler that stamps the time would run for ever.

import { applyDiff, diff, type DiffItem, isEqual, valueAt } from '@keelson/diff'
import { entryOf, NotKept, type Progress, type State, withProgress } from '@keelson/progress'
import type { ChangeHandler } from '@keelson/registry'
import { type Scene, targetOf } from './align.ts'
import { type Body, fromSeen, type Subject, toSeen, watchedValue } from './watched.ts'

export interface OwnPatch {
  /** Undefined for the operator's own bookkeeping, to which admission may have added a label or annotation. */
  readonly writer: ChangeHandler | undefined
  /** The body that the write was guarded on, and the server's answer. They differ by this write alone. */
  readonly before: Body
  readonly after: Body
}

/**
 * Counts a handler's write as seen by the handler itself, and its labels and annotations as seen by every handler
 * on the whole object. To the other handlers, the rest is a change like any other.
 */
export function absorbOwnPatch(state: State, scene: Pick<Scene, 'operator' | 'handlers'>, patch: OwnPatch): State {
  const before: Subject = { operator: scene.operator, body: patch.before }
  const after: Subject = { operator: scene.operator, body: patch.after }
  return scene.handlers.reduce((result, handler) => {
    const { kind, id, field } = handler
    let progress = entryOf(result[kind], id)
    if (!progress) return result
    const changes = diff(watchedValue(before, field), watchedValue(after, field))
    if (changes.length === 0) return result

    const isTag = ({ path }: DiffItem): boolean => field.length === 0 && path[0] === 'metadata'
    const absorbed = handler === patch.writer ? changes : changes.filter(isTag)
    if (kind === 'update') progress = withSeen(progress, before, absorbed)
    if (absorbed.length === changes.length && progress.work?.target === targetOf(before, field)) {
      progress = { ...progress, work: { ...progress.work, target: targetOf(after, field) } }
    }
    return withProgress(result, kind, id, progress)
  }, state)
}

function withSeen(progress: Progress, before: Subject, changes: readonly DiffItem[]): Progress {
  const { field = [] } = progress
  let seen = fromSeen(before.body, progress, watchedValue(before, field))
  for (const change of changes) {
    // Where the handler has yet to see someone else's edit, it is due anyway, and that edit must not be hidden.
    const isUnseen = !isEqual(valueAt(seen, change.path), change.before)
    const isBlocked = change.path.some((_, depth) => !isOpen(valueAt(seen, change.path.slice(0, depth))))
    if (!isUnseen && !isBlocked) seen = applyDiff(seen, [change])
  }
  return { ...progress, seen: toSeen(before.body, field, seen) }
}

function isOpen(value: unknown): boolean {
  return typeof value === 'object' && !Array.isArray(value) && !(value instanceof NotKept)
}
