// How long the runtime waits after a failure of its own. A handler's failures follow its options: see failures.ts.

import { type Backoff, backoffDelay } from '@keelson/contracts'

const BACKOFFS = {
  /** A sync that threw, for example because the API server is down. */
  sync: { initial: 200, max: 30_000 },
  /** A request that is made outside any sync, such as a daemon's patch. */
  request: { initial: 200, max: 30_000 },
  /** A write in the middle of a call. The call holds a worker meanwhile, so the waits are shorter. */
  checkpoint: { initial: 100, max: 10_000 },
} satisfies Record<string, Backoff>

export type Retried = keyof typeof BACKOFFS

/** Returns the wait after this many `failures` in a row. `random`, from 0 to 1, is for jitter. */
export function retryDelay(what: Retried, failures: number, random: number): number {
  return backoffDelay(BACKOFFS[what], failures, random)
}
