import { type Clock, StopError } from '@keelson/contracts'

export interface Deadline {
  readonly began: number
  /** Made on first use. */
  signal(): AbortSignal
}

export const OVERRUN: unique symbol = Symbol('overrun')

/** Gives up a little before the caller does, so that there is still someone to tell. */
export function beforeTimeout<Result>(
  clock: Clock,
  timeout: number,
  work: (deadline: Deadline) => Promise<Result>,
): Promise<Result | typeof OVERRUN> {
  let controller: AbortController | undefined
  const controlled = (): AbortController => (controller ??= new AbortController())
  return new Promise((resolve, reject) => {
    const cancel = clock.after(timeout - Math.min(1000, timeout / 4), () => {
      resolve(OVERRUN)
      controlled().abort(new StopError('timeout'))
    })
    work({ began: clock.now(), signal: () => controlled().signal }).then(
      (result) => (cancel(), resolve(result)),
      (error: Error) => (cancel(), reject(error)),
    )
  })
}
