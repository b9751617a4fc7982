import { setImmediate } from 'node:timers/promises'
import type { Clock } from '@keelson/contracts'

export interface Scheduler<Item> {
  /** Asks for a run as soon as a worker is free. Backlog gives way to fresh work, but keeps a share of the workers. */
  wake(item: Item, priority?: 'fresh' | 'backlog'): void
  /** Starts no more runs, and resolves when those in progress have ended. */
  stop(): Promise<void>
}

export interface SchedulerOptions<Item> {
  readonly clock: Clock
  readonly concurrency: number
  /** Must not reject. Resolves to the time at which the item wants its next run, if it does. */
  readonly run: (item: Item) => Promise<number | undefined>
  /** Called when an item leaves the scheduler. */
  readonly onIdle: (item: Item) => void
}

/** While both queues hold work, the backlog gets at least one part in this many, of the runs and of the time. */
const BACKLOG_SHARE = 4
/** So that one long run does not keep fresh work waiting for long afterwards. */
const MAX_OWED_MS = 1000

/** Holds each item at most once, so that bursts collapse and an item never runs beside itself. Waiting takes no worker. */
export function createScheduler<Item>({ clock, concurrency, run, onIdle }: SchedulerOptions<Item>): Scheduler<Item> {
  // A Set keeps the order of arrival.
  const fresh = new Set<Item>()
  const backlog = new Set<Item>()
  const waiting = new Map<Item, () => void>()
  const running = new Map<Item, { again: boolean }>()
  let turn = 0
  let owedToBacklog = 0
  let stopping: PromiseWithResolvers<void> | undefined
  let isPumpQueued = false

  function wake(item: Item, priority = 'fresh'): void {
    if (stopping) return
    const current = running.get(item)
    if (current) return void (current.again = true)
    waiting.get(item)?.()
    waiting.delete(item)
    if (priority === 'fresh') {
      backlog.delete(item)
      fresh.add(item)
    } else if (!fresh.has(item)) {
      backlog.add(item)
    }
    if (isPumpQueued) return
    // Not at once: the caller may be the cache, in the middle of a change.
    isPumpQueued = true
    queueMicrotask(pump)
  }

  function pump(): void {
    isPumpQueued = false
    while (running.size < concurrency && fresh.size + backlog.size > 0) {
      const isOwed = backlog.size > 0 && fresh.size > 0 && (++turn % BACKLOG_SHARE === 0 || owedToBacklog > 0)
      const queue = fresh.size === 0 || isOwed ? backlog : fresh
      const item = queue.values().next().value as Item
      queue.delete(item)
      void work(item, queue === backlog)
    }
  }

  async function work(item: Item, isBacklog: boolean): Promise<void> {
    const current = { again: false }
    running.set(item, current)
    const began = clock.now()
    const wakeAt = await run(item)
    // Runs that write nothing would otherwise follow each other with no turn for watches, timeouts or signals.
    await setImmediate()
    const share = (clock.now() - began) * (isBacklog ? -1 : 1 / (BACKLOG_SHARE - 1))
    owedToBacklog = backlog.size > 0 ? Math.max(0, Math.min(MAX_OWED_MS, owedToBacklog + share)) : 0
    running.delete(item)
    if (stopping) return running.size === 0 ? stopping.resolve() : undefined
    if (current.again) wake(item)
    else if (wakeAt !== undefined)
      waiting.set(
        item,
        clock.after(wakeAt - clock.now(), () => wake(item)),
      )
    else onIdle(item)
    pump()
  }

  return {
    wake,
    stop(): Promise<void> {
      stopping ??= Promise.withResolvers()
      for (const cancel of waiting.values()) cancel()
      for (const holder of [waiting, fresh, backlog]) holder.clear()
      if (running.size === 0) stopping.resolve()
      return stopping.promise
    },
  }
}
