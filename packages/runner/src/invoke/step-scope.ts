// Tracks the steps that a handler, or an outer step, has begun, so that none outlasts its owner or fails unnoticed.

import { handedOut, SUSPENDED } from './suspension.ts'

export interface StepScope {
  /** The prefix of the ids of the steps in this scope. */
  readonly prefix: string
  readonly isOver: boolean
  /** Adds a step, and returns the promise to hand to the user. */
  add(step: Promise<unknown>, signal: AbortSignal): Promise<unknown>
  /**
   * Runs the owner, and waits for its steps. The owner fails if a step fails that it has not awaited. It also fails
   * if an abort has cut off a step, even if it catches that error: otherwise its success would be stored, and the step
   * would never run.
   */
  around(owner: () => unknown): Promise<unknown>
}

export function openScope(prefix: string): StepScope {
  /** The steps that are still running, and the failed steps that nobody has awaited. */
  const open = new Set<Promise<unknown>>()
  let cutOffBy: AbortSignal | undefined
  const scope = {
    prefix,
    isOver: false,
    add(step: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
      open.add(step)
      const forget = (): boolean => open.delete(step)
      // This also marks a failure as handled, so one that the handler never awaits cannot end the process.
      step.then(forget, (error) => (error === SUSPENDED ? forget() : (cutOffBy = signal.aborted ? signal : undefined)))
      return handedOut(step, () => void step.catch(forget))
    },
    async around(owner: () => unknown): Promise<unknown> {
      const [own] = await Promise.allSettled([(async () => owner())()])
      scope.isOver = true
      const failure = [own, ...(await Promise.allSettled(open))].find(
        (result): result is PromiseRejectedResult => result.status === 'rejected' && result.reason !== SUSPENDED,
      )
      if (failure) throw failure.reason
      cutOffBy?.throwIfAborted()
      return own.status === 'fulfilled' ? own.value : undefined
    },
  }
  return scope
}
