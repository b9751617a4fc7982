// Handlers that cannot stand side by side.

import { ConfigError } from '@keelson/contracts'
import { type Handler, isLevel } from './handlers.ts'
import type { KindChoice } from './kinds.ts'

/** With the new one. Different spellings of one kind can only be told once discovery has spoken; the runner checks again then. */
export function withSameSpelling<Choice extends KindChoice>(earlier: readonly Choice[], added: Choice): Choice[] {
  const spelling = JSON.stringify(added.selector)
  return [...earlier, added].filter(
    ({ selector, many }) => JSON.stringify(selector) === spelling && many?.where === added.many?.where,
  )
}

/** For the handlers of one resource. */
export function checkClashes(handlers: readonly Handler[], owner: string): void {
  checkUniqueIds(handlers, owner)
  // They would share a field manager, and each would remove the status of the other.
  const declaring = handlers.filter(({ kind }) => kind === 'status' || kind === 'generate')
  checkUniqueIds(
    declaring.map(({ id }) => ({ kind: 'status or generate', id })),
    owner,
  )
  const conditions = handlers
    .filter(isLevel)
    .flatMap(({ condition, filters }) => (condition && isUnfiltered(filters) ? condition : []))
  const shared = conditions.find((condition, index) => conditions.indexOf(condition) < index)
  if (shared)
    throw new ConfigError(
      `Two handlers of ${owner} keep the condition '${shared}', and would overwrite each other. Give each its own.`,
    )
}

function isUnfiltered({ labels, annotations, value, when }: Handler['filters']): boolean {
  return labels.length + annotations.length === 0 && value === undefined && !when
}

/** A former id counts too: two handlers would otherwise go on from one record. */
export function checkUniqueIds(
  handlers: readonly { kind: string; id: string; formerly?: readonly string[] }[],
  owner: string,
): void {
  const taken = new Set<string>()
  for (const { kind, id, formerly = [] } of handlers) {
    for (const name of new Set([id, ...formerly])) {
      if (taken.has(`${kind} ${name}`))
        throw new ConfigError(`Two ${kind} handlers of ${owner} have the id '${name}'. Give each its own id.`)
      taken.add(`${kind} ${name}`)
    }
  }
}
