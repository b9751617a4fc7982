import { type Container, isContainer, keysOf, memberOf } from './container.ts'
import { checkDepth, checkNesting } from './depth.ts'
import { equalAtDepth } from './equal.ts'
import type { DiffItem, DiffOptions } from './types.ts'

interface Walk {
  readonly scope: NonNullable<DiffOptions['scope']>
  /** The path to the value being compared. The whole walk reuses this array, and copies it only to report a change. */
  readonly path: unknown[]
  readonly items: DiffItem<unknown>[]
}

/**
 * Lists what changed between two values. Plain objects and Maps are compared key by key. Arrays and scalars are
 * compared as a whole. Key order does not matter, and null is the same as absent. The `before` and `after` of each item
 * are parts of the input, not copies.
 *
 * @example
 * diff({ spec: { size: 1 } }, { spec: { size: 2 } })
 * // [{ op: 'change', path: ['spec', 'size'], before: 1, after: 2 }]
 */
export function diff<Key = string>(before: unknown, after: unknown, options?: DiffOptions): DiffItem<Key>[] {
  const walk: Walk = { scope: options === undefined ? 'full' : scopeOf(options), path: [], items: [] }
  compare(before ?? undefined, after ?? undefined, walk)
  return walk.items as DiffItem<Key>[]
}

function scopeOf({ scope = 'full', ...others }: DiffOptions): Walk['scope'] {
  const [unknown] = Object.keys(others)
  if (unknown !== undefined) throw new TypeError(`Unknown option '${unknown}' for diff. Its only option is 'scope'.`)
  if (['full', 'left', 'right'].includes(scope)) return scope
  throw new TypeError(`Unknown scope '${scope}' for diff. Use 'full', 'left' or 'right'.`)
}

function compare(before: unknown, after: unknown, walk: Walk): void {
  const depth = walk.path.length
  if (isContainer(before) && isContainer(after)) {
    checkDepth(depth)
    if (before instanceof Map || after instanceof Map) compareMembers(before, after, walk)
    else compareObjects(before, after, walk)
  } else if (!equalAtDepth(before, after, depth)) {
    checkNesting(before, depth)
    checkNesting(after, depth)
    const op = before === undefined ? 'add' : after === undefined ? 'remove' : 'change'
    walk.items.push({ op, path: [...walk.path], before, after })
  }
}

function compareMembers(before: Container, after: Container, walk: Walk): void {
  for (const key of keysOf(before)) {
    const left = memberOf(before, key)
    const right = memberOf(after, key)
    if (left === undefined || (right === undefined && walk.scope === 'right')) continue
    if (left !== right || typeof left === 'object') compareMember(key, left, right, walk)
  }
  if (walk.scope === 'left') return
  for (const key of keysOf(after)) {
    if (memberOf(before, key) === undefined) compareMember(key, undefined, memberOf(after, key), walk)
  }
}

/** A faster form of `compareMembers` for two plain objects, which is the case that takes most of the time. */
function compareObjects(before: Record<string, unknown>, after: Record<string, unknown>, walk: Walk): void {
  let shared = 0
  for (const key in before) {
    if (!Object.prototype.hasOwnProperty.call(before, key)) continue
    const left = before[key]
    if (left === null || left === undefined) continue
    const isSame = typeof left === 'string' && left === after[key]
    const right = isSame ? left : memberOf(after, key)
    if (right !== undefined) shared++
    if (!isSame && (right !== undefined || walk.scope !== 'right')) compareMember(key, left, right, walk)
  }
  const keys = Object.keys(after)
  if (walk.scope === 'left' || keys.length === shared) return
  for (const key of keys)
    if (memberOf(before, key) === undefined) compareMember(key, undefined, memberOf(after, key), walk)
}

function compareMember(key: unknown, before: unknown, after: unknown, walk: Walk): void {
  walk.path.push(key)
  compare(before, after, walk)
  walk.path.pop()
}
