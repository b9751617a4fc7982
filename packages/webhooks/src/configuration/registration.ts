// A registration is an object that tells the API server about our webhooks: a webhook configuration or a CRD.

import type { Client } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { Target } from './entries.ts'

export interface Registration {
  /** Brings the object up to date, if it differs from what we want. Returns whether it wrote anything. */
  update(client: Client, target: Target): Promise<boolean>
  /**
   * Restores what was there before our first write, unless someone else has written since. Returns whether it wrote
   * anything.
   */
  undo(client: Client): Promise<boolean>
}

/**
 * Tracks our writes to one part of an object: its original value, what we last sent, and what the API server stored as
 * a result.
 */
export function createWriteTracker<Part>(): {
  isCurrent(live: Part, wanted: Part): boolean
  record(found: Part, sent: Part, stored: Part): void
  toRestore(live: Part): { readonly part: Part } | undefined
} {
  let last: { found: Part; sent: Part; stored: Part } | undefined
  const isOurs = (live: Part): boolean => last !== undefined && isEqual(live, last.stored)
  return {
    // A mutating webhook may add to what we send. Comparing only with `wanted` would then make us write forever.
    isCurrent: (live, wanted) => isEqual(live, wanted) || (isOurs(live) && isEqual(wanted, last?.sent)),
    record: (found, sent, stored) => void (last = { found: last ? last.found : found, sent, stored }),
    toRestore: (live) => (last && isOurs(live) ? { part: last.found } : undefined),
  }
}
