// Counts what the workers are doing, for a scrape.

import type { Readings } from '@keelson/telemetry'
import type { Controller } from '../controller/controller.ts'
import type { EventController } from '../controller/event-controller.ts'
import type { ServedKind } from '../model/context.ts'

export function censusOf(
  kinds: readonly ServedKind[],
  controller: Controller,
  eventController: EventController,
): Pick<Readings, 'queues' | 'runs' | 'kinds'> {
  return {
    queues: kinds.flatMap(({ queues, handlers, eventHandlers }) =>
      [handlers.length > 0 ? queues.syncs : [], eventHandlers.length > 0 ? queues.events : []].flat(),
    ),
    runs: [...controller.runs(), ...eventController.runs()],
    kinds: kinds.map((kind) => {
      const count = { controller: kind.queues.syncs.controller, failing: 0, stuck: eventController.stuckIn(kind) }
      for (const { memory, daemons } of controller.slotsOf(kind) ?? []) {
        if (memory?.isFailing || memory?.problem !== undefined) count.failing++
        if (memory?.call?.isOverdue) count.stuck++
        for (const { isAbandoned } of daemons) if (isAbandoned) count.stuck++
      }
      return count
    }),
  }
}
