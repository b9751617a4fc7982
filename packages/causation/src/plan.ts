import { isEqual } from '@keelson/diff'
import { hasFinalizer } from '@keelson/patch'
import { entryOf, fingerprint, type Progress, type State, type Work } from '@keelson/progress'
import type { ChangeHandler } from '@keelson/registry'
import { alignDeletion, alignLiving, handlersOf, hasChanged, type Scene, targetOf } from './align.ts'
import { type Body, finalizerOf, fromSeen, watchedValue } from './watched.ts'

export interface Situation extends Scene {
  readonly state: State
  /** Why the spec does not fit its schema, if it does not. */
  readonly specProblem?: string
  readonly now: number
}

/** One call of one handler. */
export interface Task {
  readonly handler: ChangeHandler
  readonly body: Body
  /** May hold `NotKept` parts. */
  readonly before: unknown
  readonly after: unknown
  /** The unfinished work that this call continues, or its first record. */
  readonly work: Work & Required<Pick<Work, 'key' | 'started'>>
}

export interface Plan {
  /** The kind of handler that has work left, now or later. */
  readonly cause: ChangeHandler['kind'] | 'none'
  /** The state to store before any task runs. It is the situation's own object when nothing needs storing. */
  readonly state: State
  /** To be done in the same write. */
  readonly finalizer: 'add' | 'remove' | 'keep'
  /** The calls that are due, in order. Plan again after each: it changes the state, and maybe the body. */
  readonly tasks: readonly Task[]
  /** When the earliest waiting handler falls due. */
  readonly wakeAt: number | undefined
}

/** Decides what an object needs, from its body and stored state alone. */
export function plan(situation: Situation): Plan {
  const { body, operator, specProblem } = situation
  const isHeld = hasFinalizer(body.metadata.finalizers, finalizerOf(operator))

  if (body.metadata.deletionTimestamp) {
    if (!isHeld) return planFor(situation, situation.state, 'keep', [])
    const state = alignDeletion(situation, situation.state)
    const unfinished = unfinishedOf(situation, state, 'delete')
    return planFor(situation, state, unfinished.length > 0 ? 'keep' : 'remove', unfinished)
  }

  const needsHolding = handlersOf(situation, 'delete').length > 0
  const finalizer = needsHolding === isHeld ? 'keep' : needsHolding ? 'add' : 'remove'
  if (specProblem !== undefined) {
    // No handler runs, so there is nothing new to clean up after.
    return planFor(
      situation,
      { ...situation.state, invalid: specProblem },
      finalizer === 'add' ? 'keep' : finalizer,
      [],
    )
  }

  const state = alignLiving(situation, { ...situation.state, invalid: undefined })
  if (!state.created) return planFor(situation, state, finalizer, unfinishedOf(situation, state, 'create'))
  const behind = handlersOf(situation, 'update').filter(({ id }) => {
    const progress = entryOf(state.update, id) ?? {}
    return progress.owed || progress.work || hasChanged(situation, progress)
  })
  return planFor(situation, state, finalizer, behind)
}

function unfinishedOf(scene: Scene, state: State, kind: 'create' | 'delete'): ChangeHandler[] {
  return handlersOf(scene, kind).filter(({ id }) => !entryOf(state[kind], id)?.done)
}

function planFor(
  situation: Situation,
  state: State,
  finalizer: Plan['finalizer'],
  unfinished: readonly ChangeHandler[],
): Plan {
  const tasks: Task[] = []
  let wakeAt: number | undefined
  for (const handler of unfinished) {
    const progress = entryOf(state[handler.kind], handler.id) ?? {}
    if (progress.work?.failed) continue
    const dueAt = progress.work?.retryAt === undefined ? -Infinity : Date.parse(progress.work.retryAt)
    if (dueAt <= situation.now) tasks.push(taskFor(situation, handler, progress))
    else wakeAt = Math.min(wakeAt ?? Infinity, dueAt)
  }
  const cause = unfinished[0]?.kind ?? 'none'
  return { cause, state: isEqual(state, situation.state) ? situation.state : state, finalizer, tasks, wakeAt }
}

function taskFor(situation: Situation, handler: ChangeHandler, progress: Progress): Task {
  const { body, now } = situation
  const { kind, id, field } = handler
  const value = watchedValue(situation, field)
  const target = targetOf(situation, field)
  // A crash can lose the record of an update, so its key must also follow the value. A creation is one change throughout.
  const key = fingerprint(
    [situation.operator, kind, id, progress.serial ?? 0, kind === 'update' ? target : ''],
    body.metadata.uid,
  )
  return {
    handler,
    body,
    before: kind === 'update' ? fromSeen(body, progress, value) : kind === 'delete' ? value : undefined,
    after: kind === 'delete' ? undefined : value,
    work: {
      ...progress.work,
      target,
      key: progress.work?.key ?? key,
      started: progress.work?.started ?? new Date(now).toISOString(),
    },
  }
}
