import { pathOf, valueAt } from './container.ts'
import { diff } from './diff.ts'
import type { DiffItem, Field } from './types.ts'

/**
 * Returns the part of a diff that concerns one field, with paths relative to that field. A change higher up, such as
 * the addition of the field's parent, is reported as its effect on the field.
 *
 * @example
 * narrowDiff(diff({}, { spec: { size: 2 } }), 'spec.size')
 * // [{ op: 'add', path: [], before: undefined, after: 2 }]
 */
export function narrowDiff<Key = string>(items: readonly DiffItem<Key>[], field: Field<Key>): DiffItem<Key>[] {
  const prefix = pathOf(field)
  return items.flatMap((item) => {
    const shared = Math.min(prefix.length, item.path.length)
    if (!prefix.slice(0, shared).every((key, index) => key === item.path[index])) return []
    if (shared === prefix.length) return [{ ...item, path: item.path.slice(shared) }]
    const rest = prefix.slice(shared)
    return diff<Key>(valueAt(item.before, rest), valueAt(item.after, rest))
  })
}
