// Cancellation of one request, by its deadline or by any of several signals. Most requests are never cancelled, so the
// call's own AbortSignal is created only when the request has to wait for something.

import { onAbort } from '@keelson/contracts'

export interface Call {
  /** Converts whatever the request failed with into the error that the caller should see. */
  readonly explain: (error: unknown) => unknown
  /** Aborts the HTTP request that is in flight. */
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
