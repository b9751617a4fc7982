import { fingerprint, type Progress, type State } from '@keelson/progress'
import { type Handler, type ObjectContext, type PlannedHandler, watchesChanges } from '@keelson/registry'
import { reasonFor } from './baselines.ts'
import type { PlanInput, Task } from './plan-types.ts'
import { lastTickOf, timetableOf } from './timers.ts'
import { triggersOf } from './triggers.ts'
import { handlerKey, type VolatileState } from './volatile.ts'
import { fromSeen, targetOf, watchedPath, watchedValue } from './watched.ts'

/** Describes the next call of a handler whose record is `progress`. */
export function taskFor<Called extends PlannedHandler>(
  input: PlanInput,
  { state, volatile }: { readonly state: State; readonly volatile: VolatileState },
  handler: Called,
  progress: Progress,
  pending: Task['pending'],
): Task<Called> {
  const { body, operator, digestKey, now } = input
  const { kind, id } = handler
  const { before, isCleanup } = handler.traits
  const value = watchedValue(input, handler.field)
  const identify: Task['identify'] = () => {
    const target = targetOf(input, watchedPath(handler))
    const seed = [operator, kind, id, progress.serial ?? 0, changeIdOf(handler, progress, volatile, target)]
    return { target, key: progress.work?.key ?? fingerprint(seed, body.metadata.uid) }
  }
  let identity: ReturnType<Task['identify']> | undefined
  const key = handlerKey(handler)
  const last = volatile.levels[key]
  return {
    handler,
    body,
    operator,
    digestKey,
    triggers: input.triggers?.get(handler) ?? 0,
    pending,
    reason: reasonFor({ body, state }, handler, progress),
    before: before === 'baseline' ? fromSeen(input, progress, value) : before === 'present' ? value : undefined,
    after: isCleanup ? undefined : value,
    work: progress.work,
    started: progress.work?.started === undefined ? now : Date.parse(progress.work.started),
    interval: handler.kind === 'timer' ? timetableOf(input, handler as Handler<'timer'>).interval : undefined,
    triggeredBy: () => triggersOf(input, volatile, handler, progress, pending),
    racesLost: last?.conflicts ?? volatile.restarts[key]?.count ?? 0,
    conditionTypes: last?.conditionTypes,
    lastBody: last?.body,
    identify: () => (identity ??= identify()),
  }
}

/** Returns how long a daemon waits before it starts. A daemon that is restarted after a failure has waited already. */
export function daemonDelayOf({ handler, work }: Task<Handler<'daemon'>>, context: ObjectContext): number {
  return work?.attempts ? 0 : handler.initialDelay(context)
}

/** Moves a daemon's task on to the body on which it ended. The daemon has seen every edit, so none cuts its backoff short. */
export function daemonTaskAt(task: Task, body: Task['body']): Task {
  const identity = { ...task.identify(), target: targetOf({ ...task, body }, []) }
  return { ...task, body, identify: () => identity }
}

/** Distinguishes this change from the handler's other changes, for the idempotency key. It must survive a crash. */
function changeIdOf(handler: PlannedHandler, progress: Progress, volatile: VolatileState, target: string): string {
  if (watchesChanges(handler)) return target
  if (handler.kind === 'timer')
    return `${handler.durable ? '' : volatile.run}/${lastTickOf(handler, progress, volatile)}`
  // A creation or a deletion is one change throughout.
  return handler.kind === 'resume' ? volatile.run : ''
}
