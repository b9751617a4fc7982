import { isContainer, memberOf, withMember } from './container.ts'
import { checkDepth, checkNesting } from './depth.ts'
import { formatPath } from './format.ts'
import type { DiffItem } from './types.ts'

/**
 * Returns a copy of `value` in which each path of the diff has its `after` value. Missing parents are created. The
 * `before` values are not checked. The input is not changed, and the result shares the untouched parts with it.
 *
 * @example
 * applyDiff({ a: 1, b: 1 }, diff({ a: 1 }, { a: 2 })) // { a: 2, b: 1 }
 */
export function applyDiff<Key = string>(value: unknown, items: readonly DiffItem<Key>[]): unknown {
  checkNesting(value, 0)
  const copies = new Set<unknown>()
  return items.reduce((result, item) => applyItem(result, item, 0, copies), value)
}

/** `copies` are the containers that this call has made. They are edited in place, so that each is copied only once. */
function applyItem(value: unknown, item: DiffItem<unknown>, depth: number, copies: Set<unknown>): unknown {
  const after = item.op === 'remove' ? undefined : item.after
  if (depth === item.path.length) {
    checkNesting(after, depth)
    return after
  }
  checkDepth(depth)
  if (after === undefined && !isContainer(value)) return value
  const parent = value ?? {}
  if (!isContainer(parent)) {
    throw new TypeError(
      `Cannot ${item.op} ${formatPath(item.path)}: ${formatPath(item.path.slice(0, depth))} is not an object or a Map. ` +
        'Apply the diff to a value of the shape that it was made from.',
    )
  }
  const key = item.path[depth]
  const copy = withMember(parent, key, applyItem(memberOf(parent, key), item, depth + 1, copies), copies.has(parent))
  copies.add(copy)
  return copy
}
