// Refuses sets of handlers that would overwrite each other's records, status or conditions.

import { ConfigError } from '@keelson/contracts'
import { type Handler, isLevel } from './handlers.ts'
import type { KindChoice } from './kinds.ts'

/**
 * Returns the added handler, and the earlier handlers that name their resource in the same way. Only discovery can tell
 * that two spellings mean one resource, so the runner checks for clashes again once it has connected.
 */
export function withSameSpelling<Choice extends KindChoice>(earlier: readonly Choice[], added: Choice): Choice[] {
  const spelling = JSON.stringify(added.selector)
  return [...earlier, added].filter(
    ({ selector, many }) => JSON.stringify(selector) === spelling && many?.where === added.many?.where,
  )
}

/** Checks the handlers of one resource. `owner` names that resource in error messages. */
export function checkClashes(handlers: readonly Handler[], owner: string): void {
  checkUniqueIds(handlers, owner)
  // A status and a generate handler with the same id would share a field manager, and each would remove the other's
  // status fields.
  const declaring = handlers.filter(({ traits }) => traits.declaresStatus)
  checkUniqueIds(
    declaring.map(({ id }) => ({ kind: 'status or generate', id })),
    owner,
  )
  const conditions = handlers
    .filter(isLevel)
    .flatMap(({ condition, filters }) => (condition && isUnfiltered(filters) ? condition : []))
  // Change handlers, timers and daemons may share a condition, which then shows the worst of their states.
  const ofOthers = handlers.flatMap((handler) => (isLevel(handler) ? [] : (handler.condition ?? [])))
  const shared =
    conditions.find((condition, index) => conditions.indexOf(condition) < index) ??
    ofOthers.find((type) =>
      handlers.some(
        (other) => isLevel(other) && other.condition === type && !(type === 'Ready' && other.typed?.keepsReady),
      ),
    )
  if (shared)
    throw new ConfigError(
      `Two handlers of ${owner} keep the condition '${shared}', and would overwrite each other. Give each its own.`,
    )
}

function isUnfiltered({ labels, annotations, value, when }: Handler['filters']): boolean {
  return labels.length + annotations.length === 0 && value === undefined && !when
}

/**
 * Throws if two handlers of the same kind share an id. The ids in `formerly` count too, because two handlers would
 * otherwise continue from the same stored record.
 */
export function checkUniqueIds(
  handlers: readonly { kind: string; id: string; formerly?: readonly string[]; field?: readonly string[] }[],
  owner: string,
): void {
  const taken = new Map<string, (typeof handlers)[number][]>()
  for (const handler of handlers) {
    const { kind, id, formerly = [], field = [] } = handler
    for (const name of new Set([id, ...formerly])) {
      const others = taken.get(`${kind} ${name}`) ?? []
      // Kopf gives one function on two fields two records, by adding the field to its id.
      if (others.some((other) => other.id === id || (other.field ?? []).join() === field.join()))
        throw new ConfigError(`Two ${kind} handlers of ${owner} have the id '${name}'. Give each its own id.`)
      taken.set(`${kind} ${name}`, [...others, handler])
    }
  }
}
