// What a running operator has yet to do, for tests that wait for it.

import type { Client } from '@keelson/contracts'
import { readState, RECORD_KINDS } from '@keelson/progress'
import type { Manager } from '../manager/manager.ts'
import { bodyIn, labelOf } from '../model/context.ts'
import type { TrackedObject } from '../model/tracked-object.ts'

/** Empty once it has seen all that `reader` can list, and nothing runs or is queued. With `retries`, nothing waits for one either. */
export async function pendingIn(
  manager: Manager,
  reader: Client,
  { retries }: { readonly retries: boolean },
): Promise<string[]> {
  const insides = manager.insides()
  if (!insides) return ['the operator has not started']
  const { cache, controllers, events } = insides
  const busy = (): string[] => [
    ...manager.health().problems,
    ...controllers
      .readings()
      .runs.map(({ name, isRunning }) => `a pass over ${name} is ${isRunning ? 'running' : 'queued'}`),
    ...controllers
      .kinds()
      .flatMap(
        ({ kind, slots }) =>
          slots?.flatMap((slot) => unsettled(slot, retries)) ?? `${kind.resource.plural} wait for another watch`,
      ),
  ]
  const before = busy()
  if (before.length > 0) return before
  await events?.flush()
  const lagging = await cache.lagging(reader)
  return [...lagging.map((resource) => `the watch on ${resource} is behind`), ...busy()]
}

function unsettled(slot: TrackedObject, retries: boolean): string[] {
  const { memory, departed, kind } = slot
  const [label, body] = [labelOf(slot), bodyIn(slot)]
  if (memory?.call) return [`'${memory.call.task.handler.id}' is running on ${label}`]
  if (departed.length > 0) return [`${label} is being seen off`]
  if (!retries || !body) return []
  if (memory?.failures) return [`${label} cannot be handled: ${memory.problem}`]
  const reading = readState(kind.storage.read(body), body)
  if (reading.problem !== undefined || memory?.settledOn === body) return []
  return RECORD_KINDS.flatMap((type) =>
    Object.entries(reading.state[type]).flatMap(([id, { work }]) =>
      work?.retryAt && !work.failed ? `'${id}' waits for a retry on ${label}: ${work.error}` : [],
    ),
  )
}
