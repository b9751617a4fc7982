// The only code that touches the process: signals and the exit code.

import { constants } from 'node:os'
import { KeelsonError } from '@keelson/contracts'
import type { Manager } from './manager/manager.ts'

const SIGNALS = ['SIGTERM', 'SIGINT'] as const
/** How long the code after `await operator.run()` has, if handles of the user's keep the process alive. */
const LINGER_MS = 4000

export async function ownProcess(manager: Manager, ended: Promise<void>): Promise<void> {
  let isStopping = false
  const asked = Promise.withResolvers<void>()
  const onSignal = (signal: (typeof SIGNALS)[number]): void => {
    if (isStopping) process.exit(128 + constants.signals[signal])
    isStopping = true
    asked.resolve()
  }
  for (const signal of SIGNALS) process.on(signal, onSignal)
  try {
    const stopped = Promise.race([asked.promise, ended]).then(() => manager.stop())
    await manager.started
    if (!(await stopped)) process.exit(1)
    if (isStopping) setTimeout(() => process.exit(), LINGER_MS).unref()
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error
    // Not through the logger, which may be silent or may not flush before the exit.
    console.error(`keelson: ${error.message}`)
    process.exit(1)
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal)
  }
}
