// Each update or field handler records the value that it last saw. Those values are mostly the same, so they are stored
// once, as the baseline. A handler that saw something else stores only its difference from the baseline.

import { applyDiff, type DiffItem, valueAt } from '@keelson/diff'
import { applyJsonPatch, createJsonPatch, type Json, type JsonPatchOperation } from '@keelson/patch'
import { mapValues, type Progress, type State } from './state.ts'

interface StoredProgress extends Omit<Progress, 'seen'> {
  /** The JSON Patch that turns the baseline's value at `field` into the value that this handler saw. */
  readonly differs?: readonly JsonPatchOperation[]
}

/** The records of update and field handlers, which are the only ones with a `seen` value. */
export type ChangeRecords = Pick<State, 'update' | 'field'>

export interface Packed extends Readonly<Record<keyof ChangeRecords, Readonly<Record<string, StoredProgress>>>> {
  readonly baseline: unknown
}

export function pack(records: ChangeRecords): Packed {
  const covered = new Set<string>()
  const parts: DiffItem[] = []
  const widestFirst = [...Object.values(records.update), ...Object.values(records.field)].toSorted(
    (left, right) => (left.field?.length ?? 0) - (right.field?.length ?? 0),
  )
  for (const { field = [], seen } of widestFirst) {
    if (covered.size > 0 && prefixesOf(field).some((prefix) => covered.has(prefix))) continue
    covered.add(JSON.stringify(field))
    parts.push({ op: 'add', path: field, before: undefined, after: seen ?? undefined })
  }
  const baseline = applyDiff(undefined, parts)
  const packOne = ({ seen, ...rest }: Progress): StoredProgress => {
    const shared = valueAt(baseline, rest.field ?? [])
    const differs = shared === seen ? [] : createJsonPatch(shared, seen)
    return differs.length > 0 ? { ...rest, differs } : rest
  }
  return { baseline, update: mapValues(records.update, packOne), field: mapValues(records.field, packOne) }
}

function prefixesOf(field: readonly string[]): string[] {
  return Array.from({ length: field.length + 1 }, (_, length) => JSON.stringify(field.slice(0, length)))
}

export function unpack({ baseline, update, field }: Packed): ChangeRecords {
  const unpackOne = ({ differs, ...rest }: StoredProgress): Progress => {
    const shared = valueAt(baseline, rest.field ?? []) as Json | undefined
    return { ...rest, seen: (differs ? applyJsonPatch(shared, differs) : shared) ?? undefined }
  }
  return { update: mapValues(update, unpackOne), field: mapValues(field, unpackOne) }
}
