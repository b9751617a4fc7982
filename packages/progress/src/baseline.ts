// Update and field handlers have mostly seen the same values, so those are stored once, as the baseline.
// A handler that has seen something else keeps only its difference from it.

import { applyDiff, valueAt } from '@keelson/diff'
import { applyJsonPatch, createJsonPatch, type Json, type JsonPatchOperation } from '@keelson/patch'
import { mapValues, type Progress, type State } from './state.ts'

interface StoredProgress extends Omit<Progress, 'seen'> {
  /** Turns the baseline's value at `field` into what this handler has seen. */
  readonly differs?: readonly JsonPatchOperation[]
}

/** The records that have a `seen`. */
export type Watching = Pick<State, 'update' | 'field'>

export interface Packed extends Readonly<Record<keyof Watching, Readonly<Record<string, StoredProgress>>>> {
  readonly baseline: unknown
}

export function pack(records: Watching): Packed {
  const covered: (readonly string[])[] = []
  let baseline: unknown
  const widestFirst = [...Object.values(records.update), ...Object.values(records.field)].toSorted(
    (left, right) => (left.field?.length ?? 0) - (right.field?.length ?? 0),
  )
  for (const { field = [], seen } of widestFirst) {
    if (covered.some((path) => path.every((key, index) => key === field[index]))) continue
    covered.push(field)
    baseline = applyDiff(baseline, [{ op: 'add', path: field, before: undefined, after: seen ?? undefined }])
  }
  const packOne = ({ seen, ...rest }: Progress): StoredProgress => {
    const shared = valueAt(baseline, rest.field ?? [])
    const differs = shared === seen ? [] : createJsonPatch(shared, seen)
    return differs.length > 0 ? { ...rest, differs } : rest
  }
  return { baseline, update: mapValues(records.update, packOne), field: mapValues(records.field, packOne) }
}

export function unpack({ baseline, update, field }: Packed): Watching {
  const unpackOne = ({ differs, ...rest }: StoredProgress): Progress => {
    const shared = valueAt(baseline, rest.field ?? []) as Json | undefined
    return { ...rest, seen: (differs ? applyJsonPatch(shared, differs) : shared) ?? undefined }
  }
  return { update: mapValues(update, unpackOne), field: mapValues(field, unpackOne) }
}
