// Lets large reviews take turns. Answered side by side, they would add up in memory, and would hold the event loop for so
// long that the operator's Lease could expire.

import { setImmediate, setTimeout } from 'node:timers/promises'

export const LARGE_BYTES = 256 * 1024
/** A handler that waits for something holds up the next large review only this long. */
const MAX_TURN_MS = 1000
/** A renewal of the Lease needs several turns of the event loop, so a review is followed by a rest of this share of its time. */
const REST_SHARE = 0.2

export function createTurns(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let line: Promise<unknown> = Promise.resolve()
  return (work) => {
    const begun = line.then(() => setImmediate()).then(() => performance.now())
    const result = begun.then(work)
    line = begun.then(async (start) => {
      await Promise.race([result.catch(() => {}), setTimeout(MAX_TURN_MS, undefined, { ref: false })])
      await setTimeout((performance.now() - start) * REST_SHARE)
    })
    return result
  }
}
