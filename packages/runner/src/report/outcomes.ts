// Makes outcomes and problems show: in the log, and as Warning Events.

import { isSecret, type Outcome, type Plan, progressOf, redact } from '@keelson/causation'
import { type CallResult, formatDuration, KeelsonError, type LogFields, messageOf } from '@keelson/contracts'
import type { State } from '@keelson/progress'
import { type Handler, isChange } from '@keelson/registry'
import { isA } from '../invoke/attempt.ts'
import { posterFor } from '../invoke/context.ts'
import { type Body, bodyIn, loggerFor, type ObjectKey, type OperatorContext } from '../model/context.ts'
import type { EndedCall, Memory } from '../model/tracked-object.ts'

export function countCall(
  { meter }: OperatorContext,
  { kind }: ObjectKey,
  handler: Handler,
  outcome: Outcome,
  ms: number,
): void {
  meter?.called(kind.queues.syncs.controller, `${handler.kind}/${handler.id}`, resultOf(outcome), ms)
}

function resultOf(outcome: Outcome): CallResult {
  if (outcome.type === 'success') return outcome.againIn === undefined ? 'success' : 'requeue'
  return outcome.type === 'temporary' || outcome.type === 'waiting' ? 'error' : outcome.type
}

/** `state` has the outcome in it. */
export function reportOutcome(context: OperatorContext, key: ObjectKey, call: EndedCall, state: State): void {
  const { task, outcome, moment, duration } = call
  const { kind, id } = task.handler
  const logger = loggerFor(context, key, task.handler)
  const subject = `The ${kind} handler`
  countCall(context, key, task.handler, outcome, duration)
  if (outcome.type === 'success')
    return logger[isChange(task.handler) || kind === 'daemon' ? 'info' : 'debug'](
      `${subject} succeeded in ${formatDuration(duration)}.`,
    )
  if (outcome.type === 'interrupted') return logger.info(`${subject} was interrupted.`)
  if (outcome.type === 'requeue')
    return logger.debug(`${subject} asks for another call in ${formatDuration(outcome.delay)}.`)

  const { work, gaveUp } = progressOf(state, task)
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
      `${subject} failed ${work ? 'for good, until the object is edited' : 'until its next tick'}: ${outcome.message}`,
      fields,
    )
  }
  const reason = work?.failed ? 'HandlerFailedForGood' : 'HandlerFailed'
  posterFor(context, () => task.body).warning(reason, `${subject} '${id}' failed: ${outcome.message}`)
}

/** A stack trace helps only with an error that nobody foresaw, and an error about a Secret may hold its data. */
export function traceOf(thrown: unknown, body: Body): LogFields | undefined {
  return isA(thrown, Error) && !(thrown instanceof KeelsonError) && !isSecret(body) ? { error: thrown } : undefined
}

/** Reports a problem outside the handlers, once for as long as it lasts. */
export function reportProblem(context: OperatorContext, key: ObjectKey, memory: Memory, problem: unknown): void {
  const body = bodyIn(key, memory.uid)
  const message = body ? redact(messageOf(problem), body) : messageOf(problem)
  context.meter?.problem(key.kind.queues.syncs.controller)
  if (memory.problem === message) return
  memory.problem = message
  loggerFor(context, key).error(message, body && traceOf(problem, body))
  if (body) posterFor(context, () => body).warning('CannotHandle', message)
}

export function reportSkippedCleanup(
  context: OperatorContext,
  key: ObjectKey,
  body: Body,
  why: NonNullable<Plan['cleanupSkipped']>,
): void {
  const cause =
    why === 'override' ? `it has the annotation ${context.name}/skip-cleanup` : 'it does not match the delete handler'
  const message = `Released the object without a cleanup, as ${cause}.`
  loggerFor(context, key).warn(message)
  posterFor(context, () => body).warning('CleanupSkipped', message)
}
