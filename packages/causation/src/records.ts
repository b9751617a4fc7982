// Keeps the stored records in step with the registered handlers, the body and the retry annotation.

import {
  entryOf,
  fingerprint,
  mapValues,
  NO_ENTRIES,
  type Progress,
  RECORD_KINDS,
  type RecordKind,
  type Records,
  type State,
} from '@keelson/progress'
import type { Handler, PlannedHandler } from '@keelson/registry'
import type { HandledObject, PlanInput } from './plan-types.ts'
import type { VolatileState } from './volatile.ts'
import { withoutTimeouts } from './waits.ts'
import { targetOf } from './watched.ts'

/** A daemon that has run for this long is healthy again, and its failures are forgotten. */
export const HEALTHY_AFTER_MS = 10 * 60_000

export function recordOf(state: State, { kind, id }: PlannedHandler): Progress | undefined {
  return entryOf(state[kind], id)
}

function mapRecords(state: State, map: (records: Records, kind: RecordKind) => Records): State {
  return { ...state, ...Object.fromEntries(RECORD_KINDS.map((kind) => [kind, map(state[kind], kind)])) }
}

/** Maps the records of one kind of handler through `align`. Records of handlers that are no longer registered are dropped. */
export function alignEach<Kind extends RecordKind>(
  { handlers }: HandledObject,
  state: State,
  kind: Kind,
  align: (progress: Progress | undefined, handler: Handler<Kind>) => Progress | undefined,
): Records {
  let records = NO_ENTRIES as Records
  for (const handler of handlers) {
    const progress = handler.kind === kind && align(entryOf(state[kind], handler.id), handler as Handler<Kind>)
    if (progress) records = { ...records, [handler.id]: progress }
  }
  return records
}

/** Gives a renamed handler the record of its former id. */
export function withRenames({ handlers }: HandledObject, state: State): State {
  return handlers.reduce((result, handler) => {
    const { kind, id, formerly } = handler
    if (formerly.length === 0) return result
    const old = formerly.map((former) => entryOf(result[kind], former)).find(Boolean)
    return old && !recordOf(result, handler) ? { ...result, [kind]: { ...result[kind], [id]: old } } : result
  }, state)
}

/** Forgets the failures, so that the handler is due at once. Finished steps stay finished, and waits keep their deadlines. */
export function withoutFailures(progress: Progress, target: string, isRetry = false): Progress {
  const { steps, key, failed, waits: all } = progress.work ?? {}
  const waits = failed || isRetry ? withoutTimeouts(all) : all
  if (!failed) return { ...progress, work: { target, key, steps, waits } }
  // An outside system may remember its refusal under the old idempotency key.
  return { ...progress, serial: (progress.serial ?? 0) + 1, work: { target, steps, waits } }
}

/** Clears the failures of a handler without a baseline when the object's essence is edited, so that it is retried at once. */
export function retriedOnEdit(object: HandledObject, progress: Progress | undefined): Progress | undefined {
  if (!progress?.work) return progress
  const target = targetOf(object, [])
  return progress.work.target === target ? progress : withoutFailures(progress, target)
}

/**
 * Acts on a new value of the `<name>/retry` annotation, by clearing all failures and backoffs. The value is remembered
 * and the annotation is not removed, because a tool that applies manifests would put it back.
 */
export function withRetry(
  { body }: HandledObject,
  state: State,
  volatile: VolatileState,
  asked: string | undefined,
): [State, VolatileState] {
  const retried = asked === undefined ? undefined : fingerprint(asked, body.metadata.uid)
  if (retried === state.retried) return [state, volatile]
  if (retried === undefined) return [{ ...state, retried }, volatile]
  const reset = (progress: Progress): Progress => {
    if (progress.work) return withoutFailures(progress, progress.work.target, true)
    // The next run of a cron timer may be weeks away, so the one that it has lost is made up for.
    return progress.gaveUp !== undefined && progress.schedule !== undefined ? { ...progress, owed: true } : progress
  }
  return [
    mapRecords({ ...state, retried }, (records) => mapValues(records, reset)),
    {
      ...volatile,
      requeues: NO_ENTRIES,
      restarts: NO_ENTRIES,
      ended: [],
      levels: mapValues(volatile.levels, (last) => ({ ...last, mustRun: true })),
    },
  ]
}

/** Drops resume records from earlier starts, since each start runs a resume handler and all of its steps again. */
export function alignResumes(input: PlanInput, state: State): Records {
  return alignEach(input, state, 'resume', (progress) =>
    progress?.run === input.volatile.run ? retriedOnEdit(input, progress) : undefined,
  )
}

export function alignDaemons(input: PlanInput, state: State): Records {
  const { daemons = [], now } = input
  return alignEach(input, state, 'daemon', (progress, handler) => {
    const running = daemons.find((daemon) => daemon.handler === handler)
    if (!running) return retriedOnEdit(input, progress)
    return now - running.since >= HEALTHY_AFTER_MS ? undefined : progress
  })
}
