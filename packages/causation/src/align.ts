// Brings stored state up to date with the body and the registered handlers, before anything is called.

import { isEqual } from '@keelson/diff'
import { entryOf, fingerprint, type Progress, type State } from '@keelson/progress'
import type { ChangeHandler } from '@keelson/registry'
import { fromSeen, type Subject, toSeen, watchedValue } from './watched.ts'

export interface Scene extends Subject {
  /** All the change handlers of the object's kind, in the order of registration. */
  readonly handlers: readonly ChangeHandler[]
}

export function handlersOf({ handlers }: Scene, kind: ChangeHandler['kind']): ChangeHandler[] {
  return handlers.filter((handler) => handler.kind === kind)
}

export function targetOf(subject: Subject, field: readonly string[]): string {
  return fingerprint(watchedValue(subject, field), subject.body.metadata.uid)
}

export function hasChanged(subject: Subject, progress: Progress): boolean {
  const current = watchedValue(subject, progress.field ?? [])
  return !isEqual(fromSeen(subject.body, progress, current), current)
}

export function alignDeletion(scene: Scene, state: State): State {
  return { ...state, delete: alignOnce(scene, state, 'delete') }
}

export function alignLiving(scene: Scene, state: State): State {
  const { apiVersion } = scene.body
  const creators = handlersOf(scene, 'create')
  const create = state.created ? {} : alignOnce(scene, state, 'create')
  const isCreating = !state.created && creators.some(({ id }) => !entryOf(create, id)?.done)
  // Old values cannot be compared across API versions; and a creation that starts over has nothing to update.
  const takesNewBaseline = state.object.apiVersion !== apiVersion || (isCreating && startsOver(scene, state))

  const update = handlersOf(scene, 'update').map((handler): [string, Progress] => {
    const old = entryOf(state.update, handler.id)
    if (!old || takesNewBaseline || !isEqual(old.field ?? [], handler.field))
      return [handler.id, newBaseline(scene, handler, old)]
    // A create handler is about to act on this value, which it must be possible to undo by editing it back.
    if (isCreating) return [handler.id, !old.owed && hasChanged(scene, old) ? { ...old, owed: true } : old]
    return [handler.id, alignUpdate(scene, old)]
  })

  const aligned = { ...state, object: { ...state.object, apiVersion }, update: Object.fromEntries(update) }
  if (isCreating) return { ...aligned, create }
  // An operator with only delete handlers has nothing to remember.
  const created = creators.length + update.length > 0 ? true : state.created
  return { ...aligned, create: {}, created, restored: undefined }
}

/** For create and delete handlers: an edit means a retry at once, and finished steps stay finished. */
function alignOnce(scene: Scene, state: State, kind: 'create' | 'delete'): State['create'] {
  const records = handlersOf(scene, kind).flatMap(({ id }): [string, Progress][] => {
    const progress = entryOf(state[kind], id)
    if (!progress?.work) return progress ? [[id, progress]] : []
    const target = targetOf(scene, [])
    const { steps, failed } = progress.work
    if (progress.work.target === target) return [[id, progress]]
    // An outside system may remember its refusal under the old idempotency key.
    const serial = failed ? (progress.serial ?? 0) + 1 : progress.serial
    return [[id, { ...progress, serial, work: { target, steps } }]]
  })
  return Object.fromEntries(records)
}

/** Whether every create handler had failed for good, with nothing finished, on a value that has since been edited. */
function startsOver(scene: Scene, state: State): boolean {
  return handlersOf(scene, 'create').every(({ id }) => {
    const work = entryOf(state.create, id)?.work
    return work?.failed && !work.steps && work.target !== targetOf(scene, [])
  })
}

function newBaseline(scene: Scene, { field }: ChangeHandler, old: Progress | undefined): Progress {
  const seen = toSeen(scene.body, field, watchedValue(scene, field))
  const fresh = { field: field.length > 0 ? field : undefined, seen }
  return old ? { ...old, ...fresh, serial: (old.serial ?? 0) + 1, work: undefined, owed: undefined } : fresh
}

/** An edit that overtakes an unfinished update starts it afresh. If a step had succeeded, even a revert needs a call. */
function alignUpdate(scene: Scene, progress: Progress): Progress {
  const { work, serial = 0, field = [] } = progress
  if (!work || work.target === targetOf(scene, field)) return progress
  return { ...progress, serial: serial + 1, work: undefined, owed: work.steps ? true : progress.owed }
}
