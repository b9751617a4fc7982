// The ways in which a request can be cut short. Most never are, so a signal is made only for one that has to wait.

import { onAbort } from '@keelson/contracts'

export interface Call {
  /** Makes the error for the caller from whatever the request has failed with. */
  readonly explain: (error: unknown) => unknown
  /** Breaks off the exchange in progress. */
  interrupt: ((reason: unknown) => void) | undefined
  isAborted: boolean
  signal(): AbortSignal
  readonly abort: (reason: unknown) => void
  /** Stops listening to the signals. */
  release(): void
}

export function openCall(signals: readonly (AbortSignal | undefined)[], explain: Call['explain']): Call {
  const controller = new AbortController()
  const undo: (() => void)[] = []
  const call: Call = {
    interrupt: undefined,
    isAborted: false,
    explain: (error) => (call.isAborted ? (controller.signal.reason as unknown) : explain(error)),
    signal: () => controller.signal,
    abort(reason): void {
      call.isAborted = true
      controller.abort(reason)
      call.interrupt?.(reason)
      call.release()
    },
    release(): void {
      for (const step of undo) step()
    },
  }
  for (const signal of signals) if (signal && !call.isAborted) undo.push(onAbort(signal, call.abort))
  return call
}
