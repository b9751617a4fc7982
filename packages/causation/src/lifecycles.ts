// The option `lifecycle`, which chooses among the handlers that are due.

import { ConfigError } from '@keelson/contracts'
import { isChange, type PlannedHandler } from '@keelson/registry'
import type { Plan, Task } from './plan-types.ts'
import type { Body } from './watched.ts'

/** A change handler that is due, as a `lifecycle` function sees it. */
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

/** The calls that an object has had. A round is one call of each due handler, and may be spread over several syncs. */
export interface Turn {
  /** The handlers called in this round. Each gets one call, so none starves another and a busy object frees its worker. */
  readonly called: ReadonlySet<PlannedHandler>
  /** The object has had a call since it last got a worker. */
  readonly hasCalled: boolean
}

/**
 * Picks the next call among the due ones. A string means that work is due, but that other objects go first: `later`
 * continues this round afterwards, and `next-round` begins a new one.
 */
export function nextTask(
  lifecycle: Lifecycle,
  { tasks, waiting }: Pick<Plan, 'tasks' | 'waiting'>,
  { called, hasCalled }: Turn,
): Task | 'later' | 'next-round' | undefined {
  const fresh = tasks.filter(({ handler }) => !called.has(handler))
  const changes = fresh.filter(({ handler }) => isChange(handler))
  const other = fresh.find(({ handler }) => !isChange(handler))
  const rest = fresh.length < tasks.length ? 'next-round' : undefined
  if (changes.length === 0) return other ?? rest
  if (typeof lifecycle === 'function') return pickWith(lifecycle, changes, waiting) ?? other ?? rest
  if (lifecycle === 'all-at-once') return changes[0]
  if (hasCalled) return 'later'
  return lifecycle === 'asap' ? changes.toSorted((left, right) => retryOf(left) - retryOf(right))[0] : changes[0]
}

function retryOf({ work }: Task): number {
  return work?.attempts ?? 0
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
