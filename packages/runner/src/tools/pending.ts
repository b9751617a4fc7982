// Lists what a running operator has yet to do, for the test kit's `settled`.

import type { Client } from '@keelson/contracts'
import { readState, RECORD_KINDS } from '@keelson/progress'
import type { Manager } from '../manager/manager.ts'
import { bodyIn, labelOf } from '../model/served-kind.ts'
import type { TrackedObject } from '../model/tracked-object.ts'

/**
 * Returns nothing once the operator has seen all that `reader` can list, and no sync is running or queued. With
 * `retries`, a handler that waits for a retry counts as pending too.
 */
export async function pendingIn(
  manager: Manager,
  reader: Client,
  { retries }: { readonly retries: boolean },
): Promise<string[]> {
  const running = manager.running()
  if (!running) return ['the operator has not started']
  const {
    cluster: { cache, events },
    controllers,
  } = running
  const busy = (): string[] => [
    ...manager.health().problems,
    ...controllers
      .readings()
      .runs.map(({ name, isRunning }) => `a sync of ${name} is ${isRunning ? 'running' : 'queued'}`),
    ...controllers
      .kinds()
      .flatMap(
        ({ kind, objects }) =>
          objects?.flatMap((object) => unsettled(object, retries)) ?? `${kind.resource.plural} wait for another watch`,
      ),
  ]
  const before = busy()
  if (before.length > 0) return before
  await events?.flush()
  const lagging = await cache.lagging(reader)
  return [...lagging.map((resource) => `the watch on ${resource} is behind`), ...busy()]
}

function unsettled(object: TrackedObject, retries: boolean): string[] {
  const { instance, tombstones, kind } = object
  const [label, body] = [labelOf(object), bodyIn(object)]
  if (instance?.calls.active) return [`'${instance.calls.active.task.handler.id}' is running on ${label}`]
  if (tombstones.all.length > 0) return [`${label} is being cleaned up`]
  if (!retries || !body) return []
  if (instance?.problems.failedSyncs) return [`${label} cannot be handled: ${instance.problems.message}`]
  const reading = readState(kind.storage.read(body), body)
  if (reading.problem !== undefined || object.isSettled) return []
  return RECORD_KINDS.flatMap((type) =>
    Object.entries(reading.state[type]).flatMap(([id, { work }]) =>
      work?.retryAt && !work.failed ? `'${id}' waits for a retry on ${label}: ${work.error}` : [],
    ),
  )
}
