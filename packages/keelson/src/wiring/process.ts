// Handles signals, tunes V8 and sets the exit code, for `operator.run()`.

import { constants } from 'node:os'
import { KeelsonError } from '@keelson/contracts'
import type { Manager } from '@keelson/runner'
import { delayOptimization } from './compiler.ts'
import { limitHeapGrowth } from './heap.ts'

const SIGNALS = ['SIGTERM', 'SIGINT'] as const
/** How long the code after `await operator.run()` may take, if the user's own sockets or timers keep the process alive. */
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
  const restoreHeap = limitHeapGrowth()
  delayOptimization()
  try {
    const stopped = Promise.race([asked.promise, ended]).then(() => manager.stop())
    await manager.started
    if (!(await stopped)) process.exit(1)
    if (isStopping) setTimeout(() => process.exit(), LINGER_MS).unref()
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error
    // The logger is bypassed, because it may be silent or may not flush before the exit.
    console.error(`keelson: ${error.message}`)
    process.exit(1)
  } finally {
    restoreHeap()
    for (const signal of SIGNALS) process.off(signal, onSignal)
  }
}
