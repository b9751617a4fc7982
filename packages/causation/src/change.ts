// The `before`, `after` and `diff` that a handler is given.

import { PermanentError } from '@keelson/contracts'
import { diff, type DiffItem, formatPath } from '@keelson/diff'
import { deepFreeze, isJsonObject } from '@keelson/patch'
import { NotKept } from '@keelson/progress'
import type { Task } from './plan-types.ts'

export interface Change {
  readonly before: unknown
  readonly after: unknown
  readonly diff: readonly DiffItem[]
}

/**
 * Sets `before`, `after` and `diff` on `target`. An old value that was stored only as a digest becomes a getter that
 * throws, so the result must not be spread into another object.
 */
export function describeChange<Target extends object>(
  target: Target,
  { before, after, handler }: Pick<Task, 'before' | 'after' | 'handler'>,
): Target & Change {
  const items = diff(before, deepFreeze(after)).map(({ op, path, ...sides }) =>
    Object.freeze(withMember({ op, path, after: sides.after }, 'before', sides.before, [...handler.field, ...path])),
  )
  return withMember(
    Object.assign(target, { after, diff: Object.freeze(items) }),
    'before',
    before,
    handler.field,
  ) as Target & Change
}

function withMember<Holder extends object>(
  holder: Holder,
  key: string,
  value: unknown,
  path: readonly string[],
): Holder {
  if (value instanceof NotKept) {
    const get = (): never => {
      throw new PermanentError(
        `The old value of ${formatPath(path)} was not kept, because it is Secret data or too large to store. ` +
          "Use 'after', and the paths in 'diff'.",
      )
    }
    return Object.defineProperty(holder, key, { get, enumerable: true })
  }
  if (!holdsNotKept(value)) return Object.defineProperty(holder, key, { value: deepFreeze(value), enumerable: true })
  const copy = {}
  for (const [name, member] of Object.entries(value as object)) withMember(copy, name, member, [...path, name])
  return Object.defineProperty(holder, key, { value: Object.freeze(copy), enumerable: true })
}

function holdsNotKept(value: unknown): boolean {
  return value instanceof NotKept || (isJsonObject(value) && Object.values(value).some(holdsNotKept))
}
