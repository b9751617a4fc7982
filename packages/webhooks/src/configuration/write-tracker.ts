import { type Fight, Fights } from '@keelson/causation'
import type { Clock } from '@keelson/contracts'
import { isEqual, valueAt } from '@keelson/diff'
import { isJsonObject, type Json, type KubeObject, type Referable, toJson } from '@keelson/patch'
import { containsAll, formatField, lastWriterOf } from '@keelson/patch/internal'

export interface FightReporting {
  readonly clock: Clock
  /** The field manager of our own writes. */
  readonly fieldManager: string
  /** Is called each time that another writer is found to have undone a contested field again. */
  readonly onFight: (fight: Fight, object: Referable) => void
}

export interface WriteTracker<Part> {
  /** Whether to write `wanted` now. `live` is the part as it is in `object`, which is undefined if it does not exist. */
  needsWrite(object: KubeObject | undefined, live: Part, wanted: Part): boolean
  record(found: Part, sent: Part, stored: Part): void
  toRestore(live: Part): { readonly part: Part } | undefined
}

/** Requests go unreviewed or fail while a registration is wrong, so its repair never waits long. */
const MAX_WAIT_MS = 60_000

/**
 * Tracks our writes to one part of an object: its original value, what we last sent, and what the API server stored as
 * a result. `keys` lead to that part, as in a `managedFields` set.
 */
export function createWriteTracker<Part extends object>(
  { clock, fieldManager, onFight }: FightReporting,
  regarding: Referable,
  keys: readonly string[],
): WriteTracker<Part> {
  const subject = `${regarding.kind} ${regarding.metadata?.name}`
  let last: { found: Part; sent: Part; stored: Part } | undefined
  let seen = regarding
  const fights = new Fights(
    () => clock.now(),
    (fight) => onFight(fight, seen),
    MAX_WAIT_MS,
  )
  const isOurs = (live: Part): boolean => last !== undefined && isEqual(live, last.stored)
  return {
    needsWrite(object, live, wanted): boolean {
      if (isEqual(live, wanted)) return false
      if (!last || !isEqual(wanted, last.sent)) return fights.judge(subject, []) === 'repair'
      // A mutating webhook may add to what we send. Comparing only with `wanted` would then make us write forever.
      if (isOurs(live)) return false
      seen = object ?? regarding
      const field = [...keys, ...firstDifference(toJson(last.stored), toJson(live))]
      const verdict = fights.judge(subject, [
        {
          field: object && formatField(field),
          manager: object && lastWriterOf(object, field, (manager) => manager === fieldManager),
          isAddition: object !== undefined && containsAll(toJson(live), toJson(wanted)),
        },
      ])
      if (verdict === 'settle') last = { ...last, stored: live }
      return verdict === 'repair'
    },
    record(found, sent, stored): void {
      last = { found: last ? last.found : found, sent, stored }
      fights.noteRepair(subject)
    },
    toRestore: (live) => (last && isOurs(live) ? { part: last.found } : undefined),
  }
}

/** Returns the keys of the first field that differs. It looks into lists whose items have names, as webhooks do. */
function firstDifference(ours: Json | undefined, live: Json | undefined): string[] {
  const membersOf = (value: Json | undefined): Map<string, Json> | undefined => {
    if (isJsonObject(value)) return new Map(Object.entries(value).map(([key, part]) => [`f:${key}`, part]))
    const isNamed = Array.isArray(value) && value.length > 0 && value.every((item) => valueAt(item, 'name'))
    return isNamed
      ? new Map(value.map((item) => [`k:${JSON.stringify({ name: valueAt(item, 'name') })}`, item]))
      : undefined
  }
  const [left, right] = [membersOf(ours), membersOf(live)]
  const key = left && right && [...left.keys(), ...right.keys()].find((one) => !isEqual(left.get(one), right.get(one)))
  return key ? [key, ...firstDifference(left.get(key), right.get(key))] : []
}
