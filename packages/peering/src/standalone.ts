import { setMaxListeners } from 'node:events'
import { StopError } from '@keelson/contracts'
import type { Peering, Worker } from './types.ts'

/** Runs without an election or a Lease: the operator owns all objects from the start, under a single term. */
export function standAlone(worker: Worker): Peering {
  const [stopping, closing] = [new AbortController(), new AbortController()]
  setMaxListeners(0, stopping.signal, closing.signal)
  const term = { shard: 0, stopping: stopping.signal, fence: { closed: closing.signal, check(): void {} } }
  worker.begin([term])
  return {
    started: Promise.resolve(),
    status: () => ({
      identity: undefined,
      namespace: undefined,
      shards: stopping.signal.aborted ? [] : [0],
      waitingFor: undefined,
      error: undefined,
    }),
    stop(): void {
      stopping.abort(new StopError('shutdown'))
      void worker.end(term)
    },
    flush: () => Promise.resolve(),
    close: () => closing.abort(new StopError('shutdown')),
  }
}
