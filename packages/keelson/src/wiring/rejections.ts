// Keeps a promise that a handler did not await from ending the process, and with it the work on all other objects.

import { setImmediate } from 'node:timers/promises'
import { cutMessage, isA, KeelsonError, type Logger, messageOf } from '@keelson/contracts'
import { reportStray } from '@keelson/runner'

/** Marks our listener, so that another copy of Keelson in the process does not take it for the program's own. */
const OURS = Symbol.for('keelson.rejections')

/** The loggers of the operators that are running. */
const running = new Set<{ readonly logger: Logger }>()

const listener = Object.assign(
  (reason: unknown): void => {
    if (reportStray(reason)) return
    const [first] = running
    if (isA(reason, KeelsonError))
      return first?.logger.error(`A promise that nobody awaited has failed: ${cutMessage(messageOf(reason))}`)
    // Any other rejection is the program's own. It ends the process, as it would without our listener.
    const isLenient = /--unhandled-rejections[= ](warn|none)/.test(
      `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS}`,
    )
    if (!isLenient && process.listeners('unhandledRejection').every((other) => OURS in other)) throw reason
  },
  { [OURS]: true },
)

/** Returns the function to call once the operator has stopped. */
export function catchStrayRejections(logger: Logger): () => Promise<void> {
  const entry = { logger }
  if (running.size === 0) process.on('unhandledRejection', listener)
  running.add(entry)
  return async () => {
    // The stop itself rejects the requests that were still in flight, and Node reports those a moment later.
    await setImmediate()
    if (running.delete(entry) && running.size === 0) process.off('unhandledRejection', listener)
  }
}
