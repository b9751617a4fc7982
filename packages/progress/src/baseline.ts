// Update handlers have mostly seen the same values, so those are stored once, as the baseline.
// A handler that has seen something else keeps only its difference from it.

import { applyDiff, valueAt } from '@keelson/diff'
import { applyJsonPatch, createJsonPatch, type Json, type JsonPatchOperation } from '@keelson/patch'
import { mapValues, type Progress, type State } from './state.ts'

interface StoredProgress extends Omit<Progress, 'seen'> {
  /** Turns the baseline's value at `field` into what this handler has seen. */
  readonly differs?: readonly JsonPatchOperation[]
}

export interface Packed {
  readonly baseline: unknown
  readonly update: Readonly<Record<string, StoredProgress>>
}

export function pack(update: State['update']): Packed {
  const covered: (readonly string[])[] = []
  let baseline: unknown
  const widestFirst = Object.values(update).toSorted(
    (left, right) => (left.field?.length ?? 0) - (right.field?.length ?? 0),
  )
  for (const { field = [], seen } of widestFirst) {
    if (covered.some((path) => path.every((key, index) => key === field[index]))) continue
    covered.push(field)
    baseline = applyDiff(baseline, [{ op: 'add', path: field, before: undefined, after: seen ?? undefined }])
  }
  return {
    baseline,
    update: mapValues(update, ({ seen, ...rest }): StoredProgress => {
      const shared = valueAt(baseline, rest.field ?? [])
      const differs = shared === seen ? [] : createJsonPatch(shared, seen)
      return differs.length > 0 ? { ...rest, differs } : rest
    }),
  }
}

export function unpack({ baseline, update }: Packed): State['update'] {
  return mapValues(update, ({ differs, ...rest }): Progress => {
    const shared = valueAt(baseline, rest.field ?? []) as Json | undefined
    return { ...rest, seen: (differs ? applyJsonPatch(shared, differs) : shared) ?? undefined }
  })
}
