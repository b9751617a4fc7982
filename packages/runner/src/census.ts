// Counts what the workers are doing, for a scrape.

import type { Readings } from '@keelson/telemetry'
import type { EventLane } from './beside/event-lane.ts'
import type { Dispatcher } from './dispatcher.ts'
import type { ServedKind } from './runtime.ts'

export function censusOf(
  kinds: readonly ServedKind[],
  dispatcher: Dispatcher,
  lane: EventLane,
): Pick<Readings, 'queues' | 'runs' | 'kinds'> {
  return {
    queues: kinds.flatMap(({ queues, handlers, eventHandlers }) =>
      [handlers.length > 0 ? queues.passes : [], eventHandlers.length > 0 ? queues.events : []].flat(),
    ),
    runs: [...dispatcher.runs(), ...lane.runs()],
    kinds: kinds.map((kind) => {
      const count = { controller: kind.queues.passes.controller, failing: 0, stuck: lane.stuckIn(kind) }
      for (const { memory, daemons } of dispatcher.slotsOf(kind) ?? []) {
        if (memory?.isFailing || memory?.problem !== undefined) count.failing++
        if (memory?.call?.isOverdue) count.stuck++
        for (const { isAbandoned } of daemons) if (isAbandoned) count.stuck++
      }
      return count
    }),
  }
}
