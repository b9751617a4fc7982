import { inspect } from 'node:util'
import { checkNesting } from './depth.ts'
import type { DiffItem } from './types.ts'

/**
 * Formats a diff as readable text, with one line for each item. Long values are truncated.
 *
 * @example
 * formatDiff(diff({ size: 1, old: true }, { size: 2, tier: 'gold' }))
 * // ~ size: 1 -> 2
 * // - old: true
 * // + tier: 'gold'
 */
export function formatDiff<Key = string>(items: readonly DiffItem<Key>[]): string {
  return items.map(formatItem).join('\n')
}

function formatItem({ op, path, before, after }: DiffItem<unknown>): string {
  if (op === 'add') return `+ ${formatPath(path)}: ${formatValue(after)}`
  if (op === 'remove') return `- ${formatPath(path)}: ${formatValue(before)}`
  return `~ ${formatPath(path)}: ${formatValue(before)} -> ${formatValue(after)}`
}

/**
 * Formats a path with dots, and puts brackets around any key that would otherwise be ambiguous.
 *
 * @example
 * formatPath(['metadata', 'labels', 'example.com/tier']) // metadata.labels['example.com/tier']
 */
export function formatPath(path: readonly unknown[]): string {
  if (path.length === 0) return '(root)'
  const parts = path.map((key, index) => {
    if (typeof key !== 'string' || !/^[\w-]+$/.test(key)) return `[${formatValue(key)}]`
    return index === 0 ? key : `.${key}`
  })
  return parts.join('')
}

function formatValue(value: unknown): string {
  checkNesting(value, 0)
  return inspect(value, { breakLength: Infinity, compact: true, depth: 6, maxArrayLength: 20, maxStringLength: 200 })
}
