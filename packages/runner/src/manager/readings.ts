// Collects the figures that the gauges report when Prometheus scrapes the operator.

import type { OperatorCache } from '@keelson/cache/internal'
import { conditionsIn } from '@keelson/causation'
import type { Readings } from '@keelson/telemetry'
import type { Controller } from '../controller/controller.ts'
import type { EventController } from '../controller/event-controller.ts'
import type { OperatorConfig } from '../model/context.ts'
import { type Body, bodyIn, type ServedKind } from '../model/served-kind.ts'
import type { Health } from './health.ts'
import type { RunnerParts } from './ports.ts'
import { unsignedIn } from './unsigned.ts'

/** Counts the objects that this replica is in charge of, by each condition that the operator keeps. */
function conditionsOf(kind: ServedKind, controller: Controller): Readings['conditions'] {
  const { conditions: facts, queues } = kind
  const labels = (facts.types.size > 0 ? (controller.objectsOf(kind) ?? []) : []).flatMap((object) =>
    (conditionsIn(bodyIn(object) ?? ({} as Body)) ?? []).flatMap((shown) =>
      facts.types.has(shown?.type)
        ? {
            condition: shown.type,
            status: ['True', 'False'].includes(shown.status) ? shown.status : 'Unknown',
            reason: facts.labelOf(shown.reason),
          }
        : [],
    ),
  )
  const groups = Map.groupBy(labels, ({ condition, status, reason }) => `${condition} ${status} ${reason}`)
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map((first) => ({ resource: queues.syncs.controller, ...first, count: group.length })),
  )
}

export function workloadOf(
  config: Pick<OperatorConfig, 'name' | 'signer'>,
  kinds: readonly ServedKind[],
  controller: Controller,
  eventController: EventController,
): Pick<Readings, 'queues' | 'runs' | 'kinds' | 'unsigned' | 'conditions'> {
  return {
    unsigned: unsignedIn(config, kinds, controller),
    conditions: kinds.flatMap((kind) => conditionsOf(kind, controller)),
    queues: kinds.flatMap(({ queues, handlers, eventHandlers }) =>
      [handlers.length > 0 ? queues.syncs : [], eventHandlers.length > 0 ? queues.events : []].flat(),
    ),
    runs: [...controller.runs(), ...eventController.runs()],
    kinds: kinds.map((kind) => {
      const count = { controller: kind.queues.syncs.controller, failing: 0, stuck: eventController.stuckIn(kind) }
      for (const { instance, daemons } of controller.objectsOf(kind) ?? []) {
        if (instance?.state.isFailing || instance?.problems.message !== undefined) count.failing++
        if (instance?.calls.isStuck) count.stuck++
        for (const { isAbandoned } of daemons.all) if (isAbandoned) count.stuck++
      }
      return count
    }),
  }
}

export function readingsOf(
  { config, settings: { concurrency, peering: options } }: Pick<RunnerParts, 'config' | 'settings'>,
  { ready, watches, peering }: Health,
  cache: OperatorCache | undefined,
  workload: ReturnType<typeof workloadOf> | undefined,
): Readings {
  const now = config.clock.now()
  return {
    queues: [],
    runs: [],
    kinds: [],
    unsigned: [],
    conditions: [],
    ...workload,
    concurrency,
    isReady: ready,
    watches: watches.map(({ resource, state }) => ({ resource, isUp: state !== 'failing' })),
    caches: (cache?.census() ?? []).map(({ heardAt = now, ...rest }) => ({ ...rest, silence: now - heardAt })),
    peering: {
      name: options.name,
      shards: options.shards,
      held: peering?.shards.length ?? 0,
      isFrozen: peering?.waitingFor === 'freeze',
    },
  }
}
