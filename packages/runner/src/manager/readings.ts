// Collects the figures that the gauges report when Prometheus scrapes the operator.

import { markOf } from '@keelson/apply/internal'
import type { OperatorCache } from '@keelson/cache/internal'
import { keyIdIn } from '@keelson/progress'
import type { Readings } from '@keelson/telemetry'
import type { Controller } from '../controller/controller.ts'
import type { EventController } from '../controller/event-controller.ts'
import type { OperatorConfig } from '../model/context.ts'
import type { ServedKind } from '../model/served-kind.ts'
import type { Health } from './health.ts'
import type { RunnerParts } from './ports.ts'

/** Counts by the key that each signature names. One that is not valid is found when its object is synced. */
function unsignedIn(
  { name, signer }: Pick<OperatorConfig, 'name' | 'signer'>,
  kinds: readonly ServedKind[],
  controller: Controller,
): Readings['unsigned'] {
  if (!signer) return []
  const states = kinds.map(({ objects, storage, queues }) => {
    const texts = objects.list().flatMap((body) => storage.read(body) ?? [])
    return {
      resource: queues.syncs.controller,
      part: 'state' as const,
      count: texts.filter((text) => keyIdIn(text) !== signer.keyId).length,
    }
  })
  const children = [...Map.groupBy(controller.children(), ({ resource }) => resource)].map(([resource, watches]) => {
    const marks = watches.flatMap((watch) => watch.children).flatMap((child) => markOf(name, child) ?? [])
    return {
      resource,
      part: 'child' as const,
      count: marks.filter(({ signature }) => !String(signature).startsWith(`${signer.keyId}.`)).length,
    }
  })
  return [...states, ...children]
}

export function workloadOf(
  config: Pick<OperatorConfig, 'name' | 'signer'>,
  kinds: readonly ServedKind[],
  controller: Controller,
  eventController: EventController,
): Pick<Readings, 'queues' | 'runs' | 'kinds' | 'unsigned'> {
  return {
    unsigned: unsignedIn(config, kinds, controller),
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
