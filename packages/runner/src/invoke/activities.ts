// Calls the handlers that belong to the operator rather than to an object: startup, cleanup and probe handlers.

import { afterFailure, isIgnored } from '@keelson/causation'
import { formatDuration, KeelsonError, sleep, unlessAborted } from '@keelson/contracts'
import type { Failures } from '@keelson/progress'
import type { Activity, ProbeHandler } from '@keelson/registry'
import type { Probe } from '@keelson/telemetry'
import { momentOf, type OperatorConfig } from '../model/context.ts'
import { attempt, failureOf } from './attempt.ts'

/**
 * Runs startup or cleanup handlers in order. A handler that must be retried comes again after the others. Rejects if a
 * startup handler fails for good, or if the signal aborts. Resolves to false if a cleanup handler has failed for good.
 */
export async function runActivities(
  {
    clock,
    random,
    logger: parent,
    memo,
    redact,
  }: Pick<OperatorConfig, 'clock' | 'random' | 'logger' | 'memo' | 'redact'>,
  activities: readonly Activity[],
  outer: AbortSignal,
): Promise<boolean> {
  const queue = activities.map((activity) => ({
    activity,
    dueAt: -Infinity,
    failures: {} as Failures,
    ended: Promise.resolve<unknown>(undefined),
  }))
  let isClean = true
  for (let next; (next = queue.sort((left, right) => left.dueAt - right.dueAt || 0).shift());) {
    const { kind, id, policy, run } = next.activity
    const logger = parent.child({ handler: id })
    if (next.dueAt > clock.now()) await sleep(clock, next.dueAt - clock.now(), outer)
    // An attempt that has timed out must not run beside its retry.
    await unlessAborted(next.ended, outer)
    const before = { started: new Date(clock.now()).toISOString(), ...next.failures }
    const call = attempt(clock, policy.timeout, outer, (signal) =>
      run({ logger, memo, signal, retry: before.attempts ?? 0, started: new Date(before.started) }),
    )
    const ending = await unlessAborted(call.ending, outer).finally(call.cancelTimeouts)
    if (ending.type === 'returned') continue

    const failure = failureOf(ending)
    const subject = `The ${kind} handler '${id}' failed`
    const fields = failure.type === 'error' ? { error: ending.thrown } : undefined
    const failures = afterFailure(before, failure, policy, momentOf({ clock, random }))
    if (isIgnored(failure, policy)) {
      logger.warn(`${subject}, which is ignored: ${failure.message}`, fields)
    } else if (failures.retryAt) {
      const dueAt = Date.parse(failures.retryAt)
      logger.warn(
        `${subject} (attempt ${failures.attempts}, next in ${formatDuration(dueAt - clock.now())}): ${failure.message}`,
        fields,
      )
      queue.push({ activity: next.activity, dueAt, failures, ended: call.ended })
    } else if (kind === 'startup') {
      const message = redact(failure.message)
      throw new KeelsonError(`${subject}: ${message}`, message === failure.message ? { cause: ending.thrown } : {})
    } else {
      logger.error(`${subject}: ${failure.message}`, fields)
      isClean = false
    }
  }
  return isClean
}

export function probesOf({ memo }: Pick<OperatorConfig, 'memo'>, handlers: readonly ProbeHandler[]): Probe[] {
  return handlers.map(({ id, timeout, run }) => ({
    id,
    timeout,
    run: (signal, logger) => run({ signal, logger, memo }),
  }))
}
