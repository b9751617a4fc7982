import { fingerprint, type Progress, type State } from '@keelson/progress'
import { type PlannedHandler, watchesChanges } from '@keelson/registry'
import type { Local } from './local.ts'
import type { Situation, Task } from './situation.ts'
import { lastTickOf } from './timers.ts'
import { fromSeen, targetOf, watchedPath, watchedValue } from './watched.ts'

export function taskFor<Called extends PlannedHandler>(
  situation: Situation,
  { state, local }: { readonly state: State; readonly local: Local },
  handler: Called,
  progress: Progress,
  pending: Task['pending'],
): Task<Called> {
  const { body, operator, digestKey, now } = situation
  const { kind, id } = handler
  const value = watchedValue(situation, handler.field)
  const identify: Task['identify'] = () => {
    const target = targetOf(situation, watchedPath(handler))
    const seed = [operator, kind, id, progress.serial ?? 0, occasionOf(handler, progress, local, target)]
    return { target, key: progress.work?.key ?? fingerprint(seed, body.metadata.uid) }
  }
  let identity: ReturnType<Task['identify']> | undefined
  const cause = body.metadata.deletionTimestamp ? 'delete' : progress.initial || !state.created ? 'create' : 'update'
  return {
    handler,
    body,
    operator,
    digestKey,
    stirs: situation.stirs?.get(handler) ?? 0,
    pending,
    reason: kind === 'field' ? cause : kind,
    before: watchesChanges(handler) ? fromSeen(situation, progress, value) : kind === 'create' ? undefined : value,
    after: kind === 'delete' ? undefined : value,
    work: progress.work,
    started: progress.work?.started === undefined ? now : Date.parse(progress.work.started),
    identify: () => (identity ??= identify()),
  }
}

/** What tells this change from the handler's others, even if a crash has lost its record. */
function occasionOf(handler: PlannedHandler, progress: Progress, local: Local, target: string): string {
  if (watchesChanges(handler)) return target
  if (handler.kind === 'timer') return `${handler.durable ? '' : local.run}/${lastTickOf(handler, progress, local)}`
  // A creation or a deletion is one change throughout.
  return handler.kind === 'resume' ? local.run : ''
}
