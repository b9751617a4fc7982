// The steps that a handler, or one step, has begun. None may outlast it, or fail without anyone hearing of it.

export interface Scope {
  /** Of the ids within. */
  readonly prefix: string
  readonly isOver: boolean
  /** Gives the promise to hand to the user. */
  add(step: Promise<unknown>, signal: AbortSignal): Promise<unknown>
  /**
   * Runs the owner, and waits for its steps. A step that it has not waited for fails it by failing. So does one that an
   * abort has cut off, even if the owner catches that: its success would be stored, and the step never run.
   */
  around(owner: () => unknown): Promise<unknown>
}

export function openScope(prefix: string): Scope {
  /** Those still running, and those that have failed unheard. */
  const open = new Set<Promise<unknown>>()
  let cutOffBy: AbortSignal | undefined
  const scope = {
    prefix,
    isOver: false,
    add(step: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
      open.add(step)
      const forget = (): boolean => open.delete(step)
      // This also marks a failure as handled, so one that the handler never awaits cannot end the process.
      step.then(forget, () => void (cutOffBy = signal.aborted ? signal : undefined))
      // `await` goes round the `then` of a real promise, so this one only inherits from them.
      const value: Promise<unknown>['then'] = (onResult, onFailure) => {
        step.catch(forget)
        return step.then(onResult, onFailure)
      }
      // oxlint-disable-next-line unicorn/no-thenable
      return Object.defineProperty(Object.create(Promise.prototype), 'then', { value }) as Promise<unknown>
    },
    async around(owner: () => unknown): Promise<unknown> {
      const [own] = await Promise.allSettled([(async () => owner())()])
      scope.isOver = true
      const failure = [own, ...(await Promise.allSettled(open))].find((result) => result.status === 'rejected')
      if (failure) throw failure.reason
      cutOffBy?.throwIfAborted()
      return own.status === 'fulfilled' ? own.value : undefined
    },
  }
  return scope
}
