// The faults, dealt like cards, so that each comes up before any comes again.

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

/** Resolves, once the fault is over, to how many requests or processes it has met. */
type Injection = (stage: Stage) => Promise<number>

const ANY: RequestMatch = () => true
const status = (code: number, reason: string): Fault => ({
  type: 'replace',
  status: code,
  body: { kind: 'Status', code, reason, message: 'Injected.' },
})
const openWatches = ({ proxy }: Replica): number => proxy.count(({ kind, open }) => kind === 'watch' && open)

/** On all replicas, since only some are at work. */
function onEach(inject: (replica: Replica, random: Random) => Promise<number>): Injection {
  return async ({ fleet, random }) =>
    (await Promise.all(fleet.replicas.map((replica) => inject(replica, random)))).reduce((sum, hits) => sum + hits)
}

function meeting(match: RequestMatch, fault: Fault, { cutsWatches = false } = {}): Injection {
  return onEach(async ({ proxy }, random) => {
    const injected = proxy.inject(match, fault, { times: 2 + random.below(cutsWatches ? 3 : 20) })
    if (cutsWatches) proxy.cutOpen('watch')
    await setTimeout(2000)
    injected.remove()
    return injected.hits
  })
}

function holdingWatches(least: number): Injection {
  return async ({ fleet, random }) => {
    const replica = random.pick(fleet.replicas) as Replica
    const [hits, stall] = [openWatches(replica), replica.proxy.stallOpen('watch')]
    await setTimeout(least + random.below(2000))
    stall.remove()
    return hits
  }
}

const OF_REQUESTS: Readonly<Record<string, Injection>> = {
  'cut watches': onEach(async (replica) => {
    const hits = openWatches(replica)
    replica.proxy.cutOpen('watch')
    return hits
  }),
  'late watches': holdingWatches(500),
  // Longer than the operator's idle timeout.
  'stalled watches': holdingWatches(7000),
  '410 replies': meeting('watch', status(410, 'Expired'), { cutsWatches: true }),
  '429 replies': meeting(ANY, status(429, 'TooManyRequests')),
  '500 replies': meeting(ANY, status(500, 'InternalError')),
  'lost replies': meeting('write', { type: 'lose-reply' }),
  'late writes': meeting('write', { type: 'delay', ms: 700 }),
}

const OF_PROCESSES: Readonly<Record<string, Injection>> = {
  // The first replica is spared, so that one lives long enough to show a leak.
  SIGKILL: async ({ fleet, random }) => (await random.pick(fleet.replicas.slice(1))?.kill(), 1),
  // Some end within the Lease, and some after another replica has taken over.
  SIGSTOP: async ({ fleet, random }) => (await random.pick(fleet.replicas)?.suspend(1000 + random.below(6000)), 1),
  'API server restarts': async ({ rig }) => (await rig.plane.restartApiServer(), 1),
}

export interface Dealer {
  /** How often each fault was injected, and how many requests or processes it met. */
  readonly tally: ReadonlyMap<string, { readonly times: number; readonly hits: number }>
  /** Resolves when the last fault is over. */
  storm(rig: Rig, fleet: Fleet, until: number): Promise<void>
}

export function dealFaults(randomFor: (purpose: string) => Random): Dealer {
  const all = { ...OF_PROCESSES, ...OF_REQUESTS }
  const tally = new Map(Object.keys(all).map((name) => [name, { times: 0, hits: 0 }]))

  function lane(cards: readonly string[], overlaps: boolean): Dealer['storm'] {
    const random = randomFor(cards.join())
    const deck: string[] = []
    return async (rig, fleet, until) => {
      const running: Promise<void>[] = []
      while (Date.now() < until) {
        // With less room between faults the operator is mostly down, and they meet no handler at work.
        await setTimeout(overlaps ? 1000 + random.below(2000) : 2000 + random.below(5000))
        if (deck.length === 0) deck.push(...random.shuffle(cards))
        const name = deck.pop() as string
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
    lane(Object.keys(OF_REQUESTS), true),
    lane([...Object.keys(OF_PROCESSES), 'SIGKILL', 'SIGKILL', 'SIGSTOP'], false),
  ]
  return {
    tally,
    async storm(rig, fleet, until): Promise<void> {
      await Promise.all(lanes.map((run) => run(rig, fleet, until)))
      // A proxy's record of its requests would fill the memory in a long run.
      for (const { proxy } of fleet.replicas) {
        const requests = proxy.requests as (typeof proxy.requests)[number][]
        requests.splice(0, Infinity, ...requests.filter(({ open }) => open))
      }
    },
  }
}
