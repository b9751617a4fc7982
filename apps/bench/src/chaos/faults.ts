// Injects faults in a shuffled order. The whole list is used up before it is shuffled again, so every fault occurs.

import { setTimeout } from 'node:timers/promises'
import type { Fault, RequestMatch } from '@keelson/control-plane'
import type { Rig } from '../rig.ts'
import type { Fleet, Replica } from './fleet.ts'
import type { Random } from './random.ts'

interface Stage {
  readonly rig: Rig
  readonly fleet: Fleet
  readonly random: Random
}

/** Injects one fault. Resolves, when the fault is over, to the number of requests or processes that it affected. */
type Injection = (stage: Stage) => Promise<number>

const ANY: RequestMatch = () => true
const status = (code: number, reason: string): Fault => ({
  type: 'replace',
  status: code,
  body: { kind: 'Status', code, reason, message: 'Injected.' },
})
const openWatches = ({ proxy }: Replica): number => proxy.count(({ kind, open }) => kind === 'watch' && open)

/** Injects a fault on all replicas, because a single replica might be an idle standby. */
function onEach(inject: (replica: Replica, random: Random) => Promise<number>): Injection {
  return async ({ fleet, random }) =>
    (await Promise.all(fleet.replicas.map((replica) => inject(replica, random)))).reduce((sum, hits) => sum + hits)
}

function injectInto(match: RequestMatch, fault: Fault, { cutsWatches = false } = {}): Injection {
  return onEach(async ({ proxy }, random) => {
    const injected = proxy.inject(match, fault, { times: 2 + random.below(cutsWatches ? 3 : 20) })
    if (cutsWatches) proxy.cutOpen('watch')
    await setTimeout(2000)
    injected.remove()
    return injected.hits
  })
}

function stallWatches(least: number): Injection {
  return async ({ fleet, random }) => {
    const replica = random.pick(fleet.replicas) as Replica
    const [hits, stall] = [openWatches(replica), replica.proxy.stallOpen('watch')]
    await setTimeout(least + random.below(2000))
    stall.remove()
    return hits
  }
}

const REQUEST_FAULTS: Readonly<Record<string, Injection>> = {
  'cut watches': onEach(async (replica) => {
    const hits = openWatches(replica)
    replica.proxy.cutOpen('watch')
    return hits
  }),
  'late watches': stallWatches(500),
  // The stall lasts longer than the idle timeout of the operator's watches.
  'stalled watches': stallWatches(7000),
  '410 replies': injectInto('watch', status(410, 'Expired'), { cutsWatches: true }),
  '429 replies': injectInto(ANY, status(429, 'TooManyRequests')),
  '500 replies': injectInto(ANY, status(500, 'InternalError')),
  'lost replies': injectInto('write', { type: 'lose-reply' }),
  'late writes': injectInto('write', { type: 'delay', ms: 700 }),
}

const PROCESS_FAULTS: Readonly<Record<string, Injection>> = {
  // The first replica is never killed, so that one process lives long enough to show a memory leak.
  SIGKILL: async ({ fleet, random }) => (await random.pick(fleet.replicas.slice(1))?.kill(), 1),
  // Some suspensions end before the Lease expires, and others after another replica has taken over.
  SIGSTOP: async ({ fleet, random }) => (await random.pick(fleet.replicas)?.suspend(1000 + random.below(6000)), 1),
  'API server restarts': async ({ rig }) => (await rig.plane.restartApiServer(), 1),
}

export interface FaultInjector {
  /** How often each fault was injected, and how many requests or processes it affected. */
  readonly tally: ReadonlyMap<string, { readonly times: number; readonly hits: number }>
  /** Injects faults until the time `until`. Resolves when the last fault is over. */
  storm(rig: Rig, fleet: Fleet, until: number): Promise<void>
}

export function createFaultInjector(randomFor: (purpose: string) => Random): FaultInjector {
  const all = { ...PROCESS_FAULTS, ...REQUEST_FAULTS }
  const tally = new Map(Object.keys(all).map((name) => [name, { times: 0, hits: 0 }]))

  function lane(faultNames: readonly string[], overlaps: boolean): FaultInjector['storm'] {
    const random = randomFor(faultNames.join())
    const remaining: string[] = []
    return async (rig, fleet, until) => {
      const running: Promise<void>[] = []
      while (Date.now() < until) {
        // With shorter pauses the operator would be down most of the time, and faults would hit no running handler.
        await setTimeout(overlaps ? 1000 + random.below(2000) : 2000 + random.below(5000))
        if (remaining.length === 0) remaining.push(...random.shuffle(faultNames))
        const name = remaining.pop() as string
        const count = tally.get(name) as { times: number; hits: number }
        count.times++
        const over = (all[name] as Injection)({ rig, fleet, random }).then((hits) => void (count.hits += hits))
        running.push(over)
        if (!overlaps) await over
      }
      await Promise.all(running)
    }
  }

  const lanes = [
    lane(Object.keys(REQUEST_FAULTS), true),
    lane([...Object.keys(PROCESS_FAULTS), 'SIGKILL', 'SIGKILL', 'SIGSTOP'], false),
  ]
  return {
    tally,
    async storm(rig, fleet, until): Promise<void> {
      await Promise.all(lanes.map((run) => run(rig, fleet, until)))
      // Drop the finished requests from each proxy's log, which would otherwise fill the memory in a long run.
      for (const { proxy } of fleet.replicas) {
        const requests = proxy.requests as (typeof proxy.requests)[number][]
        requests.splice(0, Infinity, ...requests.filter(({ open }) => open))
      }
    },
  }
}
