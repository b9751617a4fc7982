// Which of the due handlers is called next.

import { ConfigError } from '@keelson/contracts'
import type { PlannedHandler } from '@keelson/registry'
import type { Plan, Task } from './situation.ts'
import type { Body } from './watched.ts'

export interface DueHandler {
  readonly kind: string
  readonly id: string
  /** How many of its attempts in a row have failed. */
  readonly retry: number
}

/**
 * `all-at-once` calls each due handler in the order of registration. `one-by-one` does the same, but lets other objects
 * have a turn after each call. `asap` does that too, and begins with the handler that has failed least.
 * A function picks one of `due`, or none until the object next changes or a retry falls due. It is asked after each call.
 */
export type Lifecycle =
  | (typeof LIFECYCLES)[number]
  | ((
      due: readonly DueHandler[],
      context: { readonly body: Body; readonly waiting: readonly Omit<DueHandler, 'retry'>[] },
    ) => DueHandler | undefined)

export const LIFECYCLES = ['all-at-once', 'one-by-one', 'asap'] as const

/** `later` means that work is due, but that the object's turn is over. `called` holds the handlers of this turn. */
export function nextTask(
  lifecycle: Lifecycle,
  { tasks, waiting }: Pick<Plan, 'tasks' | 'waiting'>,
  called: ReadonlySet<PlannedHandler>,
): Task | 'later' | undefined {
  // Each handler gets one call a turn, so that an object under constant edits gives up its worker.
  const fresh = tasks.filter(({ handler }) => !called.has(handler))
  const changes = fresh.filter(({ handler }) => handler.kind !== 'timer')
  const timer = fresh.find(({ handler }) => handler.kind === 'timer')
  const rest = fresh.length < tasks.length ? 'later' : undefined
  if (changes.length === 0) return timer ?? rest
  if (typeof lifecycle === 'function') return pickWith(lifecycle, changes, waiting) ?? timer ?? rest
  if (lifecycle === 'all-at-once') return changes[0]
  if (called.size > 0) return timer ?? 'later'
  return lifecycle === 'asap' ? changes.toSorted((left, right) => retryOf(left) - retryOf(right))[0] : changes[0]
}

function retryOf({ work }: Task): number {
  return work.attempts ?? 0
}

function pickWith(
  pick: Exclude<Lifecycle, string>,
  tasks: readonly Task[],
  waiting: Plan['waiting'],
): Task | undefined {
  const due: DueHandler[] = tasks.map((task) => ({
    kind: task.handler.kind,
    id: task.handler.id,
    retry: retryOf(task),
  }))
  const picked = pick([...due], {
    body: (tasks[0] as Task).body,
    waiting: waiting.map(({ kind, id }) => ({ kind, id })),
  })
  if (picked === undefined) return undefined
  const task = tasks[due.indexOf(picked)]
  if (!task) throw new ConfigError('The lifecycle must return one of the handlers that it was given, or undefined.')
  return task
}
