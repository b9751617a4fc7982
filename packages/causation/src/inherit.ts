// State for an object that has none of its own: from the backup that it came from, or from another operator.

import { type KopfPeering, stringifyJson } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import type { Progress, State } from '@keelson/progress'
import { ofKind, type PlannedHandler } from '@keelson/registry'
import { newBaseline } from './baselines.ts'
import { alignEach, recordOf, withRenames } from './records.ts'
import type { Scene } from './situation.ts'

/** What `fromKopf()` gives, for the option `migrate`. */
export interface Migration {
  /** Of the framework that is taken over from. */
  readonly name: string
}

/** Someone whose state on objects this operator goes on from. Users see only a `Migration`, so the rest may change. */
export interface Predecessor extends Migration {
  readonly finalizer?: string
  /** It may still be running, and must be paused before we act. */
  readonly peering?: KopfPeering
  /** Undefined if it has left nothing on this object. Throws if what it left cannot be read. */
  readonly read: (scene: Scene) => State | undefined
  /** The merge patch that removes what it has left, but for the finalizer. */
  readonly leftovers: (scene: Scene) => JsonObject | undefined
}

/** With `adopt`, a create handler that had succeeded in the backup is not run again. */
export function restore(scene: Scene, fresh: State, backup: State, usual: 'create' | 'adopt'): State {
  const old = withRenames(scene, backup)
  const creators = ofKind(scene.handlers, 'create')
  const create = alignEach(scene, fresh, 'create', (_, handler) =>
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
    return { ...(isPlain ? { field, seen } : newBaseline(scene, handler)), ...unfinished }
  }
  const [update, field] = [alignEach(scene, old, 'update', carried), alignEach(scene, old, 'field', carried)]
  const owed = alignEach(scene, old, 'delete', (progress) => progress?.owed && { owed: true })
  const timer = alignEach(scene, old, 'timer', (progress) => (progress?.last ? { last: progress.last } : undefined))
  return { ...fresh, create, update, field, timer, delete: owed }
}
