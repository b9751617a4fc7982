// Makes outcomes and problems show: in the log, and as Warning Events.

import { isSecret, type Outcome, type Plan, progressOf, redact } from '@keelson/causation'
import { type CallResult, formatDuration, KeelsonError, type LogFields, messageOf } from '@keelson/contracts'
import type { State } from '@keelson/progress'
import { type Handler, isChange } from '@keelson/registry'
import { type Body, bodyIn, loggerFor, type Place, type Services } from '../runtime.ts'
import type { EndedCall, Memory } from '../slot.ts'
import { isA } from './attempt.ts'
import { posterFor } from './context.ts'

export function countCall({ meter }: Services, { kind }: Place, handler: Handler, outcome: Outcome, ms: number): void {
  meter?.called(kind.queues.passes.controller, `${handler.kind}/${handler.id}`, resultOf(outcome), ms)
}

function resultOf(outcome: Outcome): CallResult {
  if (outcome.type === 'success') return outcome.againIn === undefined ? 'success' : 'requeue'
  return outcome.type === 'temporary' || outcome.type === 'waiting' ? 'error' : outcome.type
}

/** `state` has the outcome in it. */
export function reportOutcome(services: Services, place: Place, call: EndedCall, state: State): void {
  const { task, outcome, moment, duration } = call
  const { kind, id } = task.handler
  const logger = loggerFor(services, place, task.handler)
  const subject = `The ${kind} handler`
  countCall(services, place, task.handler, outcome, duration)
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
  posterFor(services, () => task.body).warning(reason, `${subject} '${id}' failed: ${outcome.message}`)
}

/** A stack trace helps only with an error that nobody foresaw, and an error about a Secret may hold its data. */
export function traceOf(thrown: unknown, body: Body): LogFields | undefined {
  return isA(thrown, Error) && !(thrown instanceof KeelsonError) && !isSecret(body) ? { error: thrown } : undefined
}

/** Reports a problem outside the handlers, once for as long as it lasts. */
export function reportProblem(services: Services, place: Place, memory: Memory, problem: unknown): void {
  const body = bodyIn(place, memory.uid)
  const message = body ? redact(messageOf(problem), body) : messageOf(problem)
  services.meter?.problem(place.kind.queues.passes.controller)
  if (memory.problem === message) return
  memory.problem = message
  loggerFor(services, place).error(message, body && traceOf(problem, body))
  if (body) posterFor(services, () => body).warning('CannotHandle', message)
}

export function reportSkippedCleanup(
  services: Services,
  place: Place,
  body: Body,
  why: NonNullable<Plan['cleanupSkipped']>,
): void {
  const cause =
    why === 'override' ? `it has the annotation ${services.name}/skip-cleanup` : 'it does not match the delete handler'
  const message = `Released the object without a cleanup, as ${cause}.`
  loggerFor(services, place).warn(message)
  posterFor(services, () => body).warning('CleanupSkipped', message)
}
