// Decides whether an object needs a person's attention, for `keelson status`. No I/O.

import { conditionsIn, describeWait, overridesOf, pendingWaitsIn, shownFor, SUMMARY_TYPES } from '@keelson/causation'
import type { KubeObject } from '@keelson/client'
import type { ApiResource } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { entriesOf } from '@keelson/patch/internal'
import { type Progress, readState } from '@keelson/progress'
import { operatorsOn, storedText } from './explain/report.ts'
import { holdersOf, recordsOn } from './objects.ts'

export interface Concern {
  readonly state: 'failed' | 'failing' | 'paused' | 'waiting' | 'deleting'
  readonly operator: string | undefined
  /** As `<kind> <id>`. */
  readonly handler?: string
  readonly message: string
  readonly since: string | undefined
}

const ORDER: readonly Concern['state'][] = ['paused', 'failed', 'failing', 'waiting', 'deleting']
/** A deletion that takes longer than this is stuck. */
const STUCK_AFTER_MS = 30_000

/** Lists what needs attention on an object, the most urgent first. */
export function concernsOf(resource: ApiResource, body: KubeObject, now: number): Concern[] {
  const { deletionTimestamp, annotations = {}, finalizers = [] } = body.metadata
  const stored = operatorsOn(resource, body)
  const paused = Object.keys(annotations).flatMap((key) =>
    key.endsWith('/paused') ? key.slice(0, -'/paused'.length) : [],
  )
  const ready = shownFor(body, 'Ready')
  // These three together are the mark of `ready: true`, on an object that may have no stored state.
  const isSummed = SUMMARY_TYPES.every((type) => shownFor(body, type))
  const [known] = [...stored, ...holdersOf(body).filter(() => isSummed)]
  const concerns: Concern[] = [
    ...paused
      .filter(
        (operator) =>
          overridesOf(body, operator).isPaused && (isSummed || [...stored, ...holdersOf(body)].includes(operator)),
      )
      .map((operator): Concern => ({
        state: 'paused',
        operator,
        message: `It has the annotation ${operator}/paused.`,
        since: lastWriteOf(body, `${operator}/paused`),
      })),
    ...stored.flatMap((operator) => concernOfState(operator, resource, body)),
    ...(conditionsIn(body) ?? [])
      .filter((shown) => shown?.reason === 'InvalidSchedule')
      .map(({ message, lastTransitionTime: since }): Concern => ({
        state: 'failed',
        operator: known,
        message,
        since,
      })),
    ...recordsOn(resource, body).flatMap(({ operator, handler, progress }) =>
      concernOfRecord(progress).map((concern) => ({ ...concern, operator, handler: `${handler.kind} ${handler.id}` })),
    ),
  ]
  if (
    concerns.length === 0 &&
    deletionTimestamp &&
    holdersOf(body).length > 0 &&
    now - Date.parse(deletionTimestamp) > STUCK_AFTER_MS
  )
    return [
      {
        state: 'deleting',
        operator: known,
        message: (ready?.reason === 'Deleting' && ready.message) || `It is held by ${finalizers.join(', ')}.`,
        since: deletionTimestamp,
      },
    ]
  if (concerns.length === 0 && (known !== undefined || isSummed) && ready?.status === 'False')
    return [
      {
        state: deletionTimestamp ? 'deleting' : 'waiting',
        operator: known,
        message: ready.message || `It is not Ready: ${ready.reason}.`,
        since: ready.lastTransitionTime,
      },
    ]
  return concerns.toSorted((left, right) => ORDER.indexOf(left.state) - ORDER.indexOf(right.state))
}

/** The server records only when each manager last wrote, which may be later than the annotation. */
function lastWriteOf(body: KubeObject, annotation: string): string | undefined {
  return entriesOf(body).find(({ fieldsV1 }) => valueAt(fieldsV1, ['f:metadata', 'f:annotations', `f:${annotation}`]))
    ?.time
}

function concernOfState(operator: string, resource: ApiResource, body: KubeObject): Concern[] {
  const reading = readState(storedText(operator, resource, body), body)
  const message =
    reading.problem === undefined
      ? reading.state.invalid && `The spec is not valid: ${reading.state.invalid}`
      : `The stored state cannot be used: ${reading.detail}.`
  return message ? [{ state: 'failed', operator, message, since: shownFor(body, 'Ready')?.lastTransitionTime }] : []
}

function concernOfRecord({ work, gaveUp, last }: Progress): Omit<Concern, 'operator'>[] {
  if (work?.error !== undefined)
    return [{ state: work.failed ? 'failed' : 'failing', message: work.error, since: work.started }]
  const waits = pendingWaitsIn(work).map(([id, wait]): Omit<Concern, 'operator'> => ({
    state: 'waiting',
    message: `It waits for ${describeWait(id, wait)}.`,
    since: wait.since,
  }))
  return waits.length > 0 || gaveUp === undefined ? waits : [{ state: 'failing', message: gaveUp, since: last }]
}
