import { type Clock, StopError } from '@keelson/contracts'

export interface Deadline {
  readonly began: number
  /** Returns a signal that aborts at the deadline. The signal is created on first use. */
  signal(): AbortSignal
}

export const TIMED_OUT: unique symbol = Symbol('timed out')

/** Runs `work`, and gives up shortly before `timeout`, so that the API server is still waiting for our response. */
export function beforeTimeout<Result>(
  clock: Clock,
  timeout: number,
  work: (deadline: Deadline) => Promise<Result>,
): Promise<Result | typeof TIMED_OUT> {
  let controller: AbortController | undefined
  const controlled = (): AbortController => (controller ??= new AbortController())
  return new Promise((resolve, reject) => {
    const cancel = clock.after(timeout - Math.min(1000, timeout / 4), () => {
      resolve(TIMED_OUT)
      controlled().abort(new StopError('timeout'))
    })
    work({ began: clock.now(), signal: () => controlled().signal }).then(
      (result) => (cancel(), resolve(result)),
      (error: Error) => (cancel(), reject(error)),
    )
  })
}
