import { isDeepStrictEqual } from 'node:util'
import { type Container, isContainer, keysOf, memberOf } from './container.ts'
import { checkDepth } from './depth.ts'

/**
 * Whether two values are equal by the rules of `diff`. Stops at the first difference.
 *
 * @example
 * isEqual({ a: 1, b: null }, { a: 1 }) // true
 */
export function isEqual(left: unknown, right: unknown): boolean {
  return equalAtDepth(left, right, 0)
}

export function equalAtDepth(left: unknown, right: unknown, depth: number): boolean {
  if (left === null || left === undefined) return right === null || right === undefined
  if (typeof left !== 'object' || typeof right !== 'object' || right === null) {
    return left === right || Object.is(left, right)
  }
  checkDepth(depth)
  if (Array.isArray(left)) return Array.isArray(right) && equalArrays(left, right, depth + 1)
  if (isContainer(left)) return isContainer(right) && equalContainers(left, right, depth + 1)
  // Dates, buffers, Sets and class instances.
  return isDeepStrictEqual(left, right)
}

function equalArrays(left: readonly unknown[], right: readonly unknown[], depth: number): boolean {
  if (left.length !== right.length) return false
  for (let index = 0; index < left.length; index++) {
    if (!equalAtDepth(left[index], right[index], depth)) return false
  }
  return true
}

function equalContainers(left: Container, right: Container, depth: number): boolean {
  if (!(left instanceof Map || right instanceof Map)) return equalObjects(left, right, depth)
  for (const key of keysOf(left)) {
    if (!equalAtDepth(memberOf(left, key), memberOf(right, key), depth)) return false
  }
  for (const key of keysOf(right)) {
    if (memberOf(left, key) === undefined && memberOf(right, key) !== undefined) return false
  }
  return true
}

/**
 * A faster form of `equalContainers` for two plain objects, which is the case that takes most of the time. V8 runs
 * `for in` with a `hasOwnProperty` guard faster than the alternatives.
 */
function equalObjects(left: Record<string, unknown>, right: Record<string, unknown>, depth: number): boolean {
  let shared = 0
  for (const key in left) {
    if (!Object.prototype.hasOwnProperty.call(left, key)) continue
    const one = left[key]
    const other = right[key]
    if (typeof one === 'string' && one === other) shared++
    else if (!Object.hasOwn(right, key)) {
      if (one !== null && one !== undefined) return false
    } else if (equalAtDepth(one, other, depth)) shared++
    else return false
  }
  const keys = Object.keys(right)
  return keys.length === shared || keys.every((key) => Object.hasOwn(left, key) || memberOf(right, key) === undefined)
}
