// Reports outcomes and problems in the log, in the metrics and as Warning Events.

import { describeWaiting, type Outcome, type Plan, progressOf } from '@keelson/causation'
import {
  type ApiResource,
  type CallResult,
  describeResource,
  formatDuration,
  matchesSelector,
  messageOf,
  namedSelectorOf,
} from '@keelson/contracts'
import { formatPath } from '@keelson/diff'
import type { State } from '@keelson/progress'
import type { Handler } from '@keelson/registry'
import type { Reporting } from '../model/context.ts'
import type { ObjectInstance } from '../model/object-instance.ts'
import type { CallRecord, PatchDelivery } from '../model/pending-result.ts'
import { bodyIn, type ObjectKey } from '../model/served-kind.ts'
import { loggerFor, posterFor, warnAbout } from './channels.ts'
import { redacted, traceOf } from './redaction.ts'

export function countCall(
  { meter }: Pick<Reporting, 'meter'>,
  { kind }: ObjectKey,
  handler: Handler,
  outcome: Outcome,
  ms: number,
): void {
  meter?.called(kind.queues.syncs.controller, `${handler.kind}/${handler.id}`, resultOf(outcome), ms)
}

function resultOf(outcome: Outcome): CallResult {
  if (outcome.type === 'success') return outcome.againIn === undefined ? 'success' : 'requeue'
  if (outcome.type === 'suspended') return 'requeue'
  return outcome.type === 'temporary' || outcome.type === 'waiting' ? 'error' : outcome.type
}

/** Reports a call. `state` already has its outcome recorded, and so tells whether the call will be retried. */
export function reportOutcome(context: Reporting, key: ObjectKey, call: CallRecord, state: State): void {
  const { task, outcome, moment, duration } = call
  const { kind, id } = task.handler
  const logger = loggerFor(context, key, task.handler)
  const subject = `The ${kind} handler`
  countCall(context, key, task.handler, outcome, duration)
  if (outcome.type === 'success')
    return logger[task.handler.traits.successLevel](`${subject} succeeded in ${formatDuration(duration)}.`)
  if (outcome.type === 'interrupted') return logger.info(`${subject} was interrupted.`)
  if (outcome.type === 'requeue') {
    if (outcome.hasSkippedAllSteps) reportEndlessTick(context, key, call)
    return logger.debug(`${subject} asks for another call in ${formatDuration(outcome.delay)}.`)
  }

  const { work, gaveUp } = progressOf(state, task)
  if (outcome.type === 'suspended') {
    const message = describeWaiting(task.handler, work)
    if (message === undefined || message === describeWaiting(task.handler, task.work)) return undefined
    logger.info(message)
    return posterFor(context, () => task.body).normal('HandlerWaiting', message)
  }
  const fields = traceOf(call.thrown, task.body)
  if (!work && gaveUp === undefined)
    return logger.warn(`${subject} failed, which is ignored: ${outcome.message}`, fields)
  if (work?.retryAt) {
    const next = `next in ${formatDuration(Math.max(0, Date.parse(work.retryAt) - moment.now))}`
    logger.warn(
      `${subject} failed (${outcome.type === 'waiting' ? '' : `attempt ${work.attempts}, `}${next}): ${outcome.message}`,
      fields,
    )
  } else {
    logger.error(
      `${subject} failed ${work ? 'for good, until what it watches is edited or a retry is asked for' : 'until its next tick'}: ${outcome.message}`,
      fields,
    )
  }
  const reason = work?.failed ? 'HandlerFailedForGood' : 'HandlerFailed'
  posterFor(context, () => task.body).warning(reason, `${subject} '${id}' failed: ${outcome.message}`)
}

/** `requeueAfter` continues a tick, so a timer that uses it as its schedule never runs its steps again. */
function reportEndlessTick(context: Reporting, key: ObjectKey, { task, moment }: CallRecord): void {
  const { handler, interval = 0, started, body } = task
  if (
    handler.kind !== 'timer' ||
    moment.now - started < interval ||
    !key.kind.warnings.isNew(`endless tick ${handler.id}`)
  )
    return
  const message = `The timer '${handler.id}' keeps calling requeueAfter, which continues the same run, so all its steps are skipped as finished. For a schedule use 'interval' or 'cron', which may be functions of the object.`
  warnAbout(context, key, body, 'StepsSkipped', message)
}

/** Reports a problem outside the handlers. It is counted each time, but logged only once for as long as it lasts. */
export function reportProblem(
  context: Reporting,
  key: ObjectKey,
  { uid, problems }: ObjectInstance,
  problem: unknown,
): void {
  const body = bodyIn(key, uid)
  const message = redacted(context, messageOf(problem), ...(body ? [body] : []))
  context.meter?.problem(key.kind.queues.syncs.controller)
  if (!problems.record(message)) return
  loggerFor(context, key).error(message, body && traceOf(problem, body))
  if (body) posterFor(context, () => body).warning('CannotHandle', message)
}

/** Reports the plan's lasting problem, or notes that there is none any more. */
export function reportStandingProblem(
  context: Reporting,
  key: ObjectKey,
  instance: ObjectInstance,
  { problem }: Plan,
): void {
  if (problem === undefined) instance.problems.clear()
  else reportProblem(context, key, instance, problem)
}

export function reportDroppedFields(
  context: Pick<Reporting, 'logger'>,
  key: ObjectKey,
  handler: Handler,
  lost: readonly string[][],
): void {
  const paths = lost.map(formatPath).join(', ')
  if (paths === '' || !key.kind.warnings.isNew(paths)) return
  loggerFor(context, key, handler).warn(
    `The server did not keep ${paths} as written. Check that the kind's schema has them.`,
  )
}

/** Warns of a kind of child, or of awaited object, that the option `kinds` lacks. It works in development, and is forbidden in production. */
export function reportUndeclaredKind(
  context: Pick<Reporting, 'logger'>,
  key: ObjectKey,
  handler: Handler,
  resource: ApiResource,
): void {
  const isGenerate = handler.kind === 'generate'
  if (
    (namesKind(handler, resource) ?? isGenerate) ||
    !key.kind.warnings.isNew(`${handler.id} ${describeResource(resource)}`)
  )
    return
  loggerFor(context, key, handler).warn(
    `The handler ${isGenerate ? 'has a child' : 'waits for an object'} of the kind ${resource.kind}, which its option 'kinds' lacks, so the RBAC rules of ` +
      `keelson manifests would forbid it. Add '${resource.apiVersion}/${resource.plural}' to 'kinds'.`,
  )
}

/** Whether the handler's option `kinds` has this kind. Undefined if it has no such option. */
export function namesKind({ kinds }: Handler, resource: ApiResource): boolean | undefined {
  return kinds?.some((ref) => matchesSelector(resource, { ...namedSelectorOf(ref), version: resource.version }))
}

/** Warns of a patch that is lost because its object has gone. */
export function reportUnwrittenPatch(
  context: Pick<Reporting, 'logger'>,
  key: ObjectKey,
  result: PatchDelivery | undefined,
): void {
  if (result?.patch && !result.isDelivered('object') && !result.isDelivered('status'))
    loggerFor(context, key, result.handler).warn('Its patch is dropped, because the object has gone.')
}
