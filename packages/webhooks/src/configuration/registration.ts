// An object through which the API server knows of the webhooks.

import type { Client } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { Target } from './entries.ts'

export interface Registration {
  /** Writes only what differs. Gives whether it has. */
  update(client: Client, target: Target): Promise<boolean>
  /** Puts back what was there before, unless someone else has written since. Gives whether it has written. */
  undo(client: Client): Promise<boolean>
}

/** Remembers one part of an object: how we found it, what we sent, and what the server made of that. */
export function createMemory<Part>(): {
  isCurrent(live: Part, wanted: Part): boolean
  note(found: Part, sent: Part, stored: Part): void
  toRestore(live: Part): { readonly part: Part } | undefined
} {
  let last: { found: Part; sent: Part; stored: Part } | undefined
  const isOurs = (live: Part): boolean => last !== undefined && isEqual(live, last.stored)
  return {
    // Admission may add to what we send, and sending it again would never end.
    isCurrent: (live, wanted) => isEqual(live, wanted) || (isOurs(live) && isEqual(wanted, last?.sent)),
    note: (found, sent, stored) => void (last = { found: last ? last.found : found, sent, stored }),
    toRestore: (live) => (last && isOurs(live) ? { part: last.found } : undefined),
  }
}
