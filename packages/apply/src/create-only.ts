// The `createOnly` paths of a child: fields that are set at its creation, and then keep whatever value they have.

import type { ChildPolicy } from '@keelson/contracts'
import { formatPath, valueAt } from '@keelson/diff'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { isMergedList, itemKeyOf, type Ownership, ownershipAt } from '@keelson/patch/internal'
import type { Body } from './types.ts'

type Step = string | Readonly<Record<string, string | number | boolean>>
type Path = readonly Step[]

function pathsOf({ kind }: JsonObject, { createOnly }: ChildPolicy): Path[] {
  const paths =
    typeof createOnly === 'object' ? createOnly.map((path) => (typeof path === 'string' ? path.split('.') : path)) : []
  return paths.map(([first = '', ...rest]) => [kind === 'Secret' && first === 'stringData' ? 'data' : first, ...rest])
}

function isNamedBy(step: Exclude<Step, string>, item: unknown): boolean {
  return Object.entries(step).every(([key, value]) => valueAt(item, [key]) === value)
}

function stepInto(value: unknown, step: Step): unknown {
  if (typeof step === 'string') return isJsonObject(value) ? valueAt(value, [step]) : undefined
  return Array.isArray(value) ? value.find((item) => isNamedBy(step, item)) : undefined
}

/** Throws for a path that names nothing, or more than one thing. A typo would otherwise leave the field unprotected. */
export function checkCreateOnly(content: JsonObject, policy: ChildPolicy): void {
  for (const path of pathsOf(content, policy)) {
    let value: unknown = content
    for (const step of path) {
      const problem = problemWith(value, step)
      const shown = path.every((key) => typeof key === 'string') ? formatPath(path) : JSON.stringify(path)
      if (problem) throw new TypeError(`'createOnly' names ${shown}, ${problem}`)
      value = stepInto(value, step)
    }
  }
}

function problemWith(value: unknown, step: Step): string | undefined {
  if (typeof step !== 'string') {
    const count = Array.isArray(value) ? value.filter((item) => isNamedBy(step, item)).length : 0
    return count === 1 ? undefined : `but ${count} list items there match ${JSON.stringify(step)}. Name exactly one`
  }
  if (Array.isArray(value) || /\[.*\]$/.test(step))
    return "which is in a list. Name the item by its key, as in ['spec', 'template', 'spec', 'containers', { name: 'main' }, 'image']"
  if (stepInto(value, step) === undefined)
    return 'which is not in its content. For a key that holds a dot, use an array of keys'
  return undefined
}

/** Returns `value` with the path set to `part`. An undefined part removes the field or the list item. */
function withPart(value: unknown, [step, ...rest]: Path, part: unknown): unknown {
  if (step === undefined) return part
  const old = stepInto(value, step)
  if (old === undefined) return value
  const next = withPart(old, rest, part)
  if (typeof step !== 'string')
    return (value as unknown[]).flatMap((item) => (item !== old ? [item] : next === undefined ? [] : [next]))
  const { [step]: _old, ...others } = value as JsonObject
  return next === undefined ? others : { ...(value as JsonObject), [step]: next }
}

export function withoutCreateOnly<Manifest extends JsonObject>(manifest: Manifest, policy: ChildPolicy): Manifest {
  return pathsOf(manifest, policy).reduce<unknown>(
    (rest, path) => withPart(rest, path, undefined),
    manifest,
  ) as Manifest
}

/**
 * Returns the manifest to apply to an existing child. A field that someone else has taken over is left out. A field gets
 * its live value if leaving it out would remove it: we still own it, or it is in a list that is replaced as a whole.
 */
export function withLiveCreateOnly<Manifest extends JsonObject>(
  manifest: Manifest,
  policy: ChildPolicy,
  live: Body,
  ownership: Ownership,
): Manifest {
  const liveValueAt = (path: Path): unknown => {
    let [value, below, isAtomic]: [unknown, Ownership, boolean] = [live, ownership, false]
    for (const step of path) {
      value = stepInto(value, step)
      isAtomic ||= typeof step !== 'string' && !isMergedList(below)
      below = ownershipAt(below, typeof step === 'string' ? `f:${step}` : (itemKeyOf(below, value as Json) ?? ''))
    }
    return isAtomic || below.ours ? value : undefined
  }
  return pathsOf(manifest, policy).reduce<unknown>(
    (rest, path) => withPart(rest, path, liveValueAt(path)),
    manifest,
  ) as Manifest
}

/** Whether a `createOnly` path leads through this field, which is given by the keys of a field set. */
export function hasCreateOnlyBelow(manifest: JsonObject, policy: ChildPolicy, keys: readonly string[]): boolean {
  return pathsOf(manifest, policy).some((path) =>
    keys.every((key, at) => (typeof path[at] === 'object' ? !key.startsWith('f:') : key === `f:${path[at] as string}`)),
  )
}
