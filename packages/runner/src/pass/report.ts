import { isSecret, progressOf } from '@keelson/causation'
import { formatDuration, KeelsonError, messageOf } from '@keelson/contracts'
import type { State } from '@keelson/progress'
import { loggerFor, type Memory, type Runtime, type Slot, type Unsaved } from './subject.ts'

/** Logs how a call ended. `state` has the outcome in it. */
export function reportOutcome(runtime: Runtime, slot: Slot, unsaved: Unsaved, state: State): void {
  const { task, outcome, thrown, moment, duration } = unsaved
  const logger = loggerFor(runtime, slot, task.handler)
  const subject = `The ${task.handler.kind} handler`
  if (outcome.type === 'success') return logger.info(`${subject} succeeded in ${formatDuration(duration)}.`)
  if (outcome.type === 'interrupted') return logger.info(`${subject} was interrupted.`)

  const { work } = progressOf(state, task)
  // A stack trace helps only with an error that nobody foresaw, and an error about a Secret may hold its data.
  const fields =
    thrown instanceof Error && !(thrown instanceof KeelsonError) && !isSecret(task.body) ? { error: thrown } : undefined
  if (!work) return logger.warn(`${subject} failed, which is ignored: ${outcome.message}`, fields)
  if (!work.retryAt)
    return logger.error(`${subject} failed for good, until the object is edited: ${outcome.message}`, fields)
  const delay = formatDuration(Date.parse(work.retryAt) - moment.now)
  logger.warn(`${subject} failed (attempt ${work.attempts}, next in ${delay}): ${outcome.message}`, fields)
}

/** Logs a problem outside the handlers, once for as long as it lasts. */
export function reportProblem(runtime: Runtime, slot: Slot, memory: Memory, problem: unknown): void {
  const message = messageOf(problem)
  if (memory.problem === message) return
  memory.problem = message
  const isForeseen = typeof problem === 'string' || problem instanceof KeelsonError
  loggerFor(runtime, slot).error(message, isForeseen ? undefined : { error: problem })
}
