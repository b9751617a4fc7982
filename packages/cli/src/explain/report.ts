// Builds the report of `keelson explain` from the state that is stored on an object. This needs none of the operator's
// code. No I/O.

import {
  describeWait,
  finalizerOf,
  fromSeen,
  isSecret,
  overridesOf,
  pendingWaitsIn,
  TOO_LARGE,
  watchedValue,
} from '@keelson/causation'
import type { ApiResource } from '@keelson/contracts'
import { diff, formatPath, valueAt } from '@keelson/diff'
import type { Condition, KubeObject } from '@keelson/patch'
import {
  annotationStorage,
  type Failures,
  NotKept,
  type Progress,
  readState,
  RECORD_KINDS,
  type RecordKind,
  type State,
  STATUS_MEMBER,
  statusStorage,
} from '@keelson/progress'

interface Attempts {
  readonly attempts?: number
  readonly lastError?: string
  readonly nextRetry?: string
}

export interface HandlerReport extends Attempts {
  readonly kind: string
  readonly id: string
  readonly state: string
  /** The changes to the watched value since the handler last succeeded. */
  readonly diff?: readonly {
    readonly op: string
    readonly path: string
    readonly before?: unknown
    readonly after?: unknown
  }[]
  /** What the handler waits for, each as the words that follow "waits for". */
  readonly waits?: readonly string[]
  /** The waits of the unfinished change that were over at the handler's last call. */
  readonly endedWaits?: readonly { readonly id: string; readonly state: string }[]
  /** When a timer runs next. */
  readonly nextRun?: string
  readonly steps?: readonly (Attempts & { readonly id: string; readonly state: string })[]
}

export interface OperatorReport {
  readonly operator: string
  readonly cause: 'create' | 'update' | 'delete' | 'none' | 'unknown'
  /** Remarks on the object as a whole, such as that it is paused or that its spec is invalid. */
  readonly notes: readonly string[]
  readonly handlers: readonly HandlerReport[]
}

const HIDDEN = '(not shown)'
const WAIT_ENDINGS = { approval: 'approved', sleep: 'over', until: 'met', window: 'opened' }

export function storedText(operator: string, resource: ApiResource, body: KubeObject): string | undefined {
  return annotationStorage(operator, resource).read(body) ?? statusStorage(operator, resource).read(body)
}

export function operatorsOn(resource: ApiResource, body: KubeObject): string[] {
  const names = [
    ...Object.keys(body.metadata.annotations ?? {}).map((key) => key.split('/')[0] ?? ''),
    ...Object.keys(valueAt(body, ['status', STATUS_MEMBER]) ?? {}),
  ]
  return [...new Set(names)].filter((name) => storedText(name, resource, body) !== undefined)
}

export function reportOn(
  operator: string,
  text: string | undefined,
  body: KubeObject,
  digestKey?: string,
): { report: OperatorReport; state?: State } {
  const reading = readState(text, body)
  const { isPaused, skipsCleanup } = overridesOf(body, operator)
  const notes = [
    isPaused ? `Nothing runs while it has the annotation ${operator}/paused.` : [],
    skipsCleanup ? `The annotation ${operator}/skip-cleanup skips the delete handlers.` : [],
  ].flat()
  if (reading.problem !== undefined)
    return {
      report: {
        operator,
        cause: 'unknown',
        handlers: [],
        notes: [...notes, `The stored state cannot be used: ${reading.detail}.`],
      },
    }
  const { state, isFresh, backup } = reading
  if (state.invalid)
    notes.push(
      state.invalid.startsWith(TOO_LARGE) ? state.invalid : `The spec does not fit its schema: ${state.invalid}`,
    )
  if (isFresh && text !== undefined)
    notes.push(`The stored state is that of ${backup ? 'a backup' : 'another object'}.`)
  const conditions = valueAt(body, 'status.conditions')
  for (const { type, observedGeneration = Infinity } of Array.isArray(conditions) ? (conditions as Condition[]) : [])
    if (observedGeneration < (body.metadata.generation ?? 0))
      notes.push(`The condition ${type} is from before the last edit.`)
  const subject = { operator, body, digestKey }
  const handlers = RECORD_KINDS.flatMap((kind) =>
    Object.entries(state[kind]).map(([id, progress]) => handlerReport(kind, id, progress, subject)),
  )
  const isDeleting = body.metadata.deletionTimestamp !== undefined
  if (isDeleting && !body.metadata.finalizers?.includes(finalizerOf(operator)))
    notes.push('This operator does not hold the object.')
  const unfinished = (kinds: string[]): boolean =>
    handlers.some((handler) => kinds.includes(handler.kind) && !['succeeded', 'up to date'].includes(handler.state))
  const cause = isDeleting
    ? 'delete'
    : !state.created && unfinished(['create'])
      ? 'create'
      : unfinished(['update', 'field'])
        ? 'update'
        : 'none'
  return { state, report: { operator, cause, notes, handlers } }
}

function attemptsOf({ attempts, error, retryAt, failed }: Failures): Attempts {
  return { attempts, lastError: error, nextRetry: failed ? undefined : retryAt }
}

function stateOf({ failed, error }: Failures): string {
  return failed ? 'failed for good' : error === undefined ? 'in progress' : 'failing'
}

function handlerReport(
  kind: RecordKind,
  id: string,
  progress: Progress,
  subject: Parameters<typeof fromSeen>[0],
): HandlerReport {
  const { work, done, owed, initial, gaveUp } = progress
  const field = kind === 'update' || kind === 'field' ? (progress.field ?? []) : undefined
  const current = field && watchedValue(subject, field)
  // A Secret's values are never shown. A value that was stored only as a digest cannot be shown.
  const shown = (value: unknown): unknown =>
    value !== undefined && (isSecret(subject.body) || holdsDigest(value)) ? HIDDEN : value
  const changes = (field ? diff(fromSeen(subject, progress, current), current) : []).map(
    ({ op, path, before, after }) => ({
      op,
      path: formatPath([...(field ?? []), ...path]),
      before: shown(before),
      after: shown(after),
    }),
  )
  const steps = [
    ...Object.keys(work?.steps ?? {}).map((step) => ({ id: step, state: 'succeeded' })),
    ...Object.entries(work?.failingSteps ?? {}).map(([step, failures]) => ({
      id: step,
      // If a step has no failure options, its error is recorded on its handler rather than on the step.
      state: failures.error === undefined ? 'failed' : stateOf(failures),
      ...attemptsOf(failures),
    })),
  ]
  const isAbandoned = subject.body.metadata.deletionTimestamp !== undefined && kind !== 'delete'
  const waits = pendingWaitsIn(isAbandoned ? undefined : work).map((entry) => describeWait(...entry))
  const endedWaits = Object.entries(work?.waits ?? {})
    .filter(([, wait]) => wait.done ?? wait.timedOut)
    .map(([waitId, wait]) => ({ id: waitId, state: wait.timedOut ? 'timed out' : WAIT_ENDINGS[wait.type] }))
  const isDue = changes.length > 0 || initial || (owed && kind !== 'delete') || kind === 'create'
  const idle = done
    ? 'succeeded'
    : gaveUp
      ? 'failed until its next tick'
      : isDue
        ? 'due'
        : kind === 'delete'
          ? 'waiting for the deletion'
          : kind === 'update' || kind === 'field'
            ? 'up to date'
            : 'no failure recorded'
  return {
    kind,
    id,
    state:
      waits.length > 0
        ? 'waiting'
        : isAbandoned && work?.awaiting
          ? 'ended by the deletion'
          : work
            ? stateOf(work)
            : idle,
    ...(waits.length > 0 && { waits }),
    ...(endedWaits.length > 0 && { endedWaits }),
    ...(progress.next && !work && !isAbandoned && { nextRun: progress.next }),
    ...attemptsOf(work ?? { error: gaveUp }),
    ...(changes.length > 0 && { diff: changes }),
    ...(steps.length > 0 && { steps }),
  }
}

function holdsDigest(value: unknown): boolean {
  return (
    value instanceof NotKept || (typeof value === 'object' && value !== null && Object.values(value).some(holdsDigest))
  )
}
