import { isContainer } from './container.ts'

const MAX_DEPTH = 1000

/**
 * Throws if a value is nested too deeply. A cyclic value is infinitely deep, so this check also catches cycles, without
 * the cost of tracking visited objects.
 */
export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) {
    throw new RangeError(
      `The value is cyclic, or nested more than ${MAX_DEPTH} levels deep. Remove the cycle, or pass a smaller part of it.`,
    )
  }
}

/** Runs `checkDepth` on all levels of a value that the comparison does not descend into, such as an added subtree. */
export function checkNesting(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return
  checkDepth(depth)
  if (Array.isArray(value)) for (const item of value) checkNesting(item, depth + 1)
  else if (value instanceof Map) for (const member of value.values()) checkNesting(member, depth + 1)
  else if (isContainer(value)) for (const key in value) checkNesting((value as Record<string, unknown>)[key], depth + 1)
}
