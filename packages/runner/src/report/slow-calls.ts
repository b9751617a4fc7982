// Names a call that runs long, well before its timeout would.

import type { Task } from '@keelson/causation'
import { formatDuration } from '@keelson/contracts'
import type { OperatorConfig, Reporting } from '../model/context.ts'
import type { ObjectKey } from '../model/served-kind.ts'
import { loggerFor, posterFor } from './channels.ts'

const SLOW_AFTER_MS = 30_000

/** Returns the function to call when the call has ended. `keelson explain` reads from the two Events what is running. */
export function watchForSlowness(
  context: Reporting & Pick<OperatorConfig, 'clock'>,
  key: ObjectKey,
  { handler, body }: Task,
): () => void {
  const { clock } = context
  const { timeout } = handler.policy
  const began = clock.now()
  let isSlow = false
  const report = (reason: string, what: string): void => {
    const message = `The ${handler.kind} handler '${handler.id}' ${what}`
    loggerFor(context, key, handler).info(message)
    posterFor(context, () => body).normal(reason, message)
  }
  const cancel = clock.after(Math.min(SLOW_AFTER_MS, Math.max(timeout / 2, 1000)), () => {
    isSlow = true
    report(
      'HandlerRunning',
      `has been running since ${new Date(began).toISOString()}. Its timeout is ${formatDuration(timeout)}.`,
    )
  })
  return () => {
    cancel()
    if (isSlow) report('HandlerEnded', `has ended after ${formatDuration(clock.now() - began)}.`)
    isSlow = false
  }
}
