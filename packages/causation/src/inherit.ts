// Derives a first state for an object that has none of its own, from a backup's state or from another framework's.

import { type KopfPeering, stringifyJson } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import type { Progress, State } from '@keelson/progress'
import { ofKind, type PlannedHandler } from '@keelson/registry'
import { newBaseline } from './baselines.ts'
import type { HandledObject, Plan } from './plan-types.ts'
import { alignEach, recordOf, withRenames } from './records.ts'

/** The value of the option `migrate`, as `fromKopf()` returns it. */
export interface Migration {
  /** The name of the framework that the operator takes over from. */
  readonly name: string
}

/** An earlier operator whose stored state this one continues from. Users see only `Migration`, so the rest may change. */
export interface Predecessor extends Migration {
  readonly finalizer?: string
  /** Set if the predecessor may still be running. It must then be paused through its peering object before we act. */
  readonly peering?: KopfPeering
  /** Returns undefined if the predecessor left nothing on the object, and throws if what it left cannot be read. */
  readonly read: (object: HandledObject) => State | undefined
  /** The members of the status in which the predecessor may keep its state. The CRD must not prune them. */
  readonly statusFields: readonly string[]
  /** Says why an object may have been created already, although `read` has found no sign of that, and what to do. */
  readonly doubt: (object: HandledObject, found: State | undefined) => string | undefined
  /** Says what would go wrong later if the object were taken over with these options, and what to do. */
  readonly obstacle: (object: HandledObject) => string | undefined
  /** Names the predecessor's records that belong to none of our handlers. */
  readonly strays: (object: HandledObject) => readonly string[]
  /** Returns the merge patch that puts our state into the predecessor's records, and what those cannot express. */
  readonly handBack: (
    object: HandledObject,
    state: State,
  ) => { readonly patch: JsonObject | undefined; readonly losses: readonly string[] }
  /** The merge patch that removes everything that the predecessor left on the object, except its finalizer. */
  readonly leftovers: (object: HandledObject) => JsonObject | undefined
}

/** Whether a plan takes an object that has no state of its own for one that has yet to be created. */
export function takesForNew({ body, handlers }: HandledObject, { isHandled, state }: Plan): boolean {
  return (
    isHandled && !body.metadata.deletionTimestamp && !state.created && handlers.some(({ kind }) => kind === 'create')
  )
}

/** The state for an object restored from a backup. With `adopt`, a create handler that had succeeded in the backup is not run again. */
export function restore(object: HandledObject, fresh: State, backup: State, usual: 'create' | 'adopt'): State {
  const old = withRenames(object, backup)
  const creators = ofKind(object.handlers, 'create')
  const create = alignEach(object, fresh, 'create', (_, handler) =>
    (handler.onRestore ?? usual) === 'adopt' && (old.created || recordOf(old, handler)?.done)
      ? { done: true }
      : undefined,
  )
  const isAdopted = creators.length > 0 ? Object.keys(create).length === creators.length : usual === 'adopt'
  const carried = (progress: Progress | undefined, handler: PlannedHandler): Progress | undefined => {
    if (!progress || !isAdopted || progress.initial) return undefined
    const { field, seen, work, owed } = progress
    const unfinished = (work ?? owed) ? ({ owed: true } as const) : {}
    // The backup's digests were salted with its uid, so a value that has one cannot be compared.
    const isPlain =
      old.object.apiVersion === fresh.object.apiVersion && !stringifyJson(seen ?? null).includes('"$digest"')
    return { ...(isPlain ? { field, seen } : newBaseline(object, handler)), ...unfinished }
  }
  const [update, field] = [alignEach(object, old, 'update', carried), alignEach(object, old, 'field', carried)]
  const owed = alignEach(object, old, 'delete', (progress) => progress?.owed && { owed: true })
  const timer = alignEach(object, old, 'timer', (progress) => (progress?.last ? { last: progress.last } : undefined))
  // The children's marks name the old uid, so the rest of an inventory would find nothing.
  const generate = alignEach(object, old, 'generate', (progress) => {
    const { succeeded } = progress?.children ?? {}
    return isAdopted && succeeded ? { children: { kinds: [], succeeded } } : undefined
  })
  return { ...fresh, create, update, field, timer, generate, delete: owed }
}
