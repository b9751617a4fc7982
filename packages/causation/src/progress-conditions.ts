// Decides what the conditions of change handlers, timers and daemons say. They follow from the stored state alone, so a
// restart neither loses nor repeats one.

import type { ConditionUpdate } from '@keelson/patch'
import { entryOf } from '@keelson/progress'
import { isLevel, type PlannedHandler } from '@keelson/registry'
import { generationOf, INVALID_SPEC, shownFor, showsAlready, WAITING } from './conditions.ts'
import type { Intent, Plan, PlanInput, Task } from './plan-types.ts'
import { recordOf } from './records.ts'
import { SUMMARY_TYPES } from './summary.ts'
import { timetableOf } from './timers.ts'
import { NONE } from './volatile.ts'
import { describeWaiting } from './waits.ts'
import type { Body } from './watched.ts'

type Report = Pick<ConditionUpdate, 'status' | 'reason' | 'message'>

/** If several handlers share a condition, the one whose reason comes first here has it. */
const REASONS_BY_RANK = [
  INVALID_SPEC,
  'InvalidSchedule',
  'Failed',
  'Retrying',
  'Waiting',
  WAITING,
  'Running',
  'Succeeded',
  'Deleting',
]
const SUCCEEDED: Report = { status: true, reason: 'Succeeded', message: '' }

const hasOwnCondition = (handler: PlannedHandler): boolean => handler.condition !== undefined && !isLevel(handler)

/** Whether a condition of this type is one of those that this module decides. */
export function isProgressCondition(handlers: readonly PlannedHandler[], type: string): boolean {
  return handlers.some((handler) => hasOwnCondition(handler) && handler.condition === type)
}

/** A timer's last result stands until the next one is known, so that its condition does not flap at every tick. */
function unfinished(body: Body, handler: PlannedHandler, reason: string, message: string): Report {
  const shown = shownFor(body, handler.condition ?? '')
  return { status: handler.kind === 'timer' ? (shown?.status ?? 'Unknown') : false, reason, message }
}

/** Returns the conditions that do not say yet what their handlers' state is. */
export function progressCorrections(
  input: PlanInput,
  intent: Intent,
  due: readonly Task[],
): readonly ConditionUpdate[] {
  const { body, handlers, keepsReady } = input
  if (!intent.isHandled || !handlers.some(hasOwnCondition)) return NONE
  const reporting = handlers.filter(
    (handler) => hasOwnCondition(handler) && !(keepsReady && SUMMARY_TYPES.includes(handler.condition ?? '')),
  )
  return [...Map.groupBy(reporting, ({ condition = '' }) => condition)].flatMap(([type, sharing]) => {
    const reports = sharing.map((handler) =>
      reportOn(
        input,
        intent,
        handler,
        due.some((task) => task.handler === handler),
      ),
    )
    const [worst] = reports
      .filter((report) => typeof report === 'object')
      .toSorted((left, right) => rankOf(left) - rankOf(right))
    // A handler that is due will say that it is running, and another's success must not come in between.
    if (!worst || (reports.includes('due') && ['Succeeded', 'Deleting'].includes(worst.reason))) return []
    return unlessShown(body, { type, ...worst })
  })
}

const rankOf = ({ reason }: Report): number => REASONS_BY_RANK.indexOf(reason)

function unlessShown(body: Body, report: Omit<ConditionUpdate, 'observedGeneration'>): ConditionUpdate[] {
  const update = { ...report, observedGeneration: generationOf(body) }
  const isCurrent =
    (shownFor(body, update.type)?.observedGeneration ?? update.observedGeneration) === update.observedGeneration
  return isCurrent && showsAlready(body, update) ? [] : [update]
}

/** Returns undefined if the handler has nothing to report, as before its first call. */
function reportOn(
  input: PlanInput,
  { state, volatile, wanted, blocked = NONE }: Intent,
  handler: PlannedHandler,
  isDue: boolean,
): Report | 'due' | undefined {
  const { body, specProblem, daemons = [] } = input
  const { work, done, gaveUp } = recordOf(state, handler) ?? {}
  const shown = shownFor(body, handler.condition ?? '')
  const failure = (reason: string, message = ''): Report => ({ status: false, reason, message })
  if (blocked.includes(handler) && handler.kind !== 'delete') return failure(INVALID_SPEC, specProblem)
  if (handler.kind === 'daemon' && (isDue || daemons.some((daemon) => daemon.handler === handler)))
    return work?.error === undefined
      ? { status: true, reason: 'Running', message: '' }
      : failure('Retrying', work.error)
  if (wanted.includes(handler) && work) {
    if (work.failed || work.error !== undefined) return failure(work.failed ? 'Failed' : 'Retrying', work.error)
    const message =
      describeWaiting(handler, work) ?? `The ${handler.kind} handler '${handler.id}' has asked to be called again.`
    return isDue ? 'due' : unfinished(body, handler, 'Waiting', message)
  }
  if (isDue) return 'due'
  if (body.metadata.deletionTimestamp) {
    if (handler.kind === 'delete') return done ? SUCCEEDED : undefined
    const wasUnfinished = ['Running', 'Waiting', 'Retrying'].includes(shown?.reason ?? '')
    return wasUnfinished ? failure('Deleting', 'The object is being deleted.') : undefined
  }
  if (handler.kind === 'timer') {
    const { problem } = wanted.includes(handler) ? timetableOf(input, handler) : {}
    if (problem !== undefined || gaveUp !== undefined)
      return failure(problem === undefined ? 'Failed' : 'InvalidSchedule', problem ?? gaveUp)
    const hasRun = entryOf(volatile.ticks, handler.id) !== undefined || shown?.reason === 'Succeeded'
    return hasRun
      ? SUCCEEDED
      : shown && { status: 'Unknown', reason: 'Waiting', message: `The timer '${handler.id}' waits for its next run.` }
  }
  if (handler.kind === 'create') return done || state.created ? SUCCEEDED : undefined
  if (handler.kind === 'daemon')
    return volatile.ended.includes(handler.id)
      ? SUCCEEDED
      : shown && failure('Waiting', `The daemon '${handler.id}' is not running.`)
  // An update, field or resume handler that has never run has no condition.
  return shown && handler.kind !== 'delete' ? SUCCEEDED : undefined
}

/** Returns what to write before a call begins. A retry keeps its error in sight instead of saying that it runs. */
export function conditionsBeforeCall(
  { body, keepsReady }: PlanInput,
  { progressConditions }: Pick<Plan, 'progressConditions'>,
  { handler, work }: Task,
): readonly ConditionUpdate[] {
  const { condition: type = '', kind, id } = handler
  if (!hasOwnCondition(handler) || work?.error !== undefined || (keepsReady && SUMMARY_TYPES.includes(type)))
    return progressConditions
  const isOutranked = ['Failed', 'Retrying', 'Waiting'].includes(
    progressConditions.find((other) => other.type === type)?.reason ?? '',
  )
  const running = unlessShown(body, {
    type,
    ...unfinished(body, handler, 'Running', `The ${kind} handler '${id}' is running.`),
  })
  return isOutranked ? progressConditions : [...progressConditions.filter((other) => other.type !== type), ...running]
}

/** Returns the condition of a handler that waits for its concurrency key. */
export function conditionInLine({ body }: PlanInput, { handler, work }: Task): ConditionUpdate[] {
  if (!hasOwnCondition(handler) || work?.error !== undefined) return []
  const message = `The ${handler.kind} handler '${handler.id}' is waiting for its concurrency key.`
  return unlessShown(body, { type: handler.condition ?? '', ...unfinished(body, handler, WAITING, message) })
}
