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
import { type Handler, type PlannedHandler } from '@keelson/registry'
import type { Local } from './local.ts'
import type { Scene, Situation } from './situation.ts'
import { targetOf } from './watched.ts'

/** A daemon that has run for this long is healthy again, and its failures are forgotten. */
export const HEALTHY_AFTER_MS = 10 * 60_000

export function recordOf(state: State, { kind, id }: PlannedHandler): Progress | undefined {
  return entryOf(state[kind], id)
}

function mapRecords(state: State, map: (records: Records, kind: RecordKind) => Records): State {
  return { ...state, ...Object.fromEntries(RECORD_KINDS.map((kind) => [kind, map(state[kind], kind)])) }
}

/** The records of one kind of handler, each as `align` gives it. Those of handlers that are gone go too. */
export function alignEach<Kind extends RecordKind>(
  { handlers }: Scene,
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
export function withRenames({ handlers }: Scene, state: State): State {
  return handlers.reduce((result, handler) => {
    const { kind, id, formerly } = handler
    if (formerly.length === 0) return result
    const old = formerly.map((former) => entryOf(result[kind], former)).find(Boolean)
    return old && !recordOf(result, handler) ? { ...result, [kind]: { ...result[kind], [id]: old } } : result
  }, state)
}

/** Forgets the failures, so that the handler is due at once. Finished steps stay finished. */
function forgiven(progress: Progress, target: string): Progress {
  const { steps, key, failed } = progress.work ?? {}
  if (!failed) return { ...progress, work: { target, key, steps } }
  // An outside system may remember its refusal under the old idempotency key.
  return { ...progress, serial: (progress.serial ?? 0) + 1, work: { target, steps } }
}

/** For handlers that do not watch a value: an edit means a retry at once. */
export function retriedOnEdit(scene: Scene, progress: Progress | undefined): Progress | undefined {
  if (!progress?.work) return progress
  const target = targetOf(scene, [])
  return progress.work.target === target ? progress : forgiven(progress, target)
}

/** The annotation stays, as a tool that applies manifests would put it back. Its value is remembered instead. */
export function withRetry({ body }: Scene, state: State, local: Local, asked: string | undefined): [State, Local] {
  const retried = asked === undefined ? undefined : fingerprint(asked, body.metadata.uid)
  if (retried === state.retried) return [state, local]
  if (retried === undefined) return [{ ...state, retried }, local]
  const forgive = (progress: Progress): Progress =>
    progress.work ? forgiven(progress, progress.work.target) : progress
  return [
    mapRecords({ ...state, retried }, (records) => mapValues(records, forgive)),
    { ...local, requeues: {}, ended: [], levels: {} },
  ]
}

/** A record from an earlier start must not spare a resume handler, or one of its steps, in this one. */
export function alignResumes(situation: Situation, state: State): Records {
  return alignEach(situation, state, 'resume', (progress) =>
    progress?.run === situation.local.run ? retriedOnEdit(situation, progress) : undefined,
  )
}

export function alignDaemons(situation: Situation, state: State): Records {
  const { daemons = [], now } = situation
  return alignEach(situation, state, 'daemon', (progress, handler) => {
    const running = daemons.find((daemon) => daemon.handler === handler)
    if (!running) return retriedOnEdit(situation, progress)
    return now - running.since >= HEALTHY_AFTER_MS ? undefined : progress
  })
}
