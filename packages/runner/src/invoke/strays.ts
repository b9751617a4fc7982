// Ties a promise that nobody awaits to the call that made it, so that its rejection is reported on that call's object.

import { AsyncLocalStorage } from 'node:async_hooks'

const reporters = new AsyncLocalStorage<(reason: unknown) => void>()

export function reportingStrays<Result>(report: (reason: unknown) => void, run: () => Result): Result {
  return reporters.run(report, run)
}

/**
 * Call this from a listener for `unhandledRejection`, which Node runs in the context of the rejected promise. Returns
 * false if no handler made that promise.
 */
export function reportStray(reason: unknown): boolean {
  const report = reporters.getStore()
  report?.(reason)
  return report !== undefined
}
