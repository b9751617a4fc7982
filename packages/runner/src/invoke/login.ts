// Calls the login handlers.

import { afterFailure, isIgnored } from '@keelson/causation'
import { ConfigError, formatDuration, type Login, type LoginFunction, sleep, unlessAborted } from '@keelson/contracts'
import type { Failures } from '@keelson/progress'
import type { LoginHandler } from '@keelson/registry'
import { momentOf, type OperatorConfig } from '../model/context.ts'
import { attempt, failureOf } from './attempt.ts'

type LoggingIn = Pick<OperatorConfig, 'logger' | 'memo' | 'clock' | 'random'>

/** Returns a login function that takes the credentials of the first login handler that has any. */
export function loginThrough(config: LoggingIn, handlers: readonly LoginHandler[]): LoginFunction | undefined {
  if (handlers.length === 0) return undefined
  return async (context) => {
    for (const handler of handlers) {
      const login = await ask(config, handler, context)
      if (login) return login
    }
    throw new ConfigError('No login handler returned credentials. Return { token } or { cert, key } from one of them.')
  }
}

async function ask(
  config: LoggingIn,
  { id, policy, run }: LoginHandler,
  context: Parameters<LoginFunction>[0],
): Promise<Login | undefined> {
  const { clock, memo } = config
  const logger = config.logger.child({ handler: id })
  if (!policy) return run({ ...context, memo, logger })
  const started = new Date(clock.now()).toISOString()
  for (let failures: Failures = {}; ;) {
    const call = attempt(clock, policy.timeout, context.signal, (signal) => run({ ...context, signal, memo, logger }))
    const ending = await unlessAborted(call.ending, context.signal).finally(call.cancelTimeouts)
    if (ending.type === 'returned') return ending.value as Login | undefined
    const failure = failureOf(ending)
    if (isIgnored(failure, policy)) {
      logger.warn(`The login handler failed, which is ignored: ${failure.message}`)
      return undefined
    }
    failures = afterFailure({ started, ...failures }, failure, policy, momentOf(config))
    if (!failures.retryAt) throw ending.thrown
    const wait = Math.max(0, Date.parse(failures.retryAt) - clock.now())
    logger.warn(
      `The login handler failed (attempt ${failures.attempts}, next in ${formatDuration(wait)}): ${failure.message}`,
    )
    await sleep(clock, wait, context.signal)
  }
}
