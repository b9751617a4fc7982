import { setImmediate } from 'node:timers/promises'
import type { Clock, Meter, QueueName } from '@keelson/contracts'
import type { QueuedRun } from '@keelson/telemetry'

export interface WorkQueue<Item> {
  /** Asks for a run as soon as a worker is free. The backlog, which is the initial listing, comes after fresh changes. */
  enqueue(item: Item, priority?: 'fresh' | 'backlog'): void
  /** Forgets an item that is no longer accepted. If it is running, the returned promise resolves when that run ends. */
  withdraw(item: Item): Promise<void> | undefined
  runs(): QueuedRun[]
}

export interface WorkQueueOptions<Item> {
  readonly clock: Clock
  readonly concurrency: number
  readonly meter?: Meter
  readonly queueOf: (item: Item) => QueueName
  readonly accepts: (item: Item) => boolean
  /** Works on one item, and must not reject. Resolves to the time at which the item wants its next run, if it does. */
  readonly run: (item: Item) => Promise<number | undefined>
  /** Whether an item that was enqueued during its run, for example by its own writes, has nothing left to do. */
  readonly isSettled?: (item: Item) => boolean
  /** Called when an item leaves the queue. */
  readonly onIdle: (item: Item) => void
}

interface Run {
  readonly began: number
  again: boolean
  ended?: PromiseWithResolvers<void>
}

/** While both queues hold work, the backlog gets at least one part in this many, of the runs and of the time. */
const BACKLOG_SHARE = 4
/** The most time that the backlog can be owed, so that one long run does not delay fresh work for long afterwards. */
const MAX_OWED_MS = 1000

/**
 * Creates a work queue that holds each item at most once. A burst of changes therefore causes one run, and an item never
 * runs beside itself. An item that waits for a deadline holds no worker.
 */
export function createWorkQueue<Item>(options: WorkQueueOptions<Item>): WorkQueue<Item> {
  const { clock, concurrency, meter, queueOf, accepts, run, onIdle } = options
  // Both queues keep the order of arrival, and map each item to the time when it arrived.
  const fresh = new Map<Item, number>()
  const backlog = new Map<Item, number>()
  const waiting = new Map<Item, () => void>()
  const running = new Map<Item, Run>()
  let turn = 0
  let owedToBacklog = 0
  let isDispatchQueued = false

  function enqueue(item: Item, priority = 'fresh'): void {
    if (!accepts(item)) return
    const current = running.get(item)
    if (current) return void (current.again = true)
    waiting.get(item)?.()
    waiting.delete(item)
    const since = fresh.get(item) ?? backlog.get(item)
    if (since === undefined) meter?.queued(queueOf(item))
    if (priority === 'fresh') backlog.delete(item)
    if (!fresh.has(item)) (priority === 'fresh' ? fresh : backlog).set(item, since ?? clock.now())
    if (isDispatchQueued) return
    // The run must not start synchronously, because the caller may be the cache, in the middle of a change.
    isDispatchQueued = true
    queueMicrotask(dispatch)
  }

  function dispatch(): void {
    isDispatchQueued = false
    while (running.size < concurrency && fresh.size + backlog.size > 0) {
      const isOwed = backlog.size > 0 && fresh.size > 0 && (++turn % BACKLOG_SHARE === 0 || owedToBacklog > 0)
      const queue = fresh.size === 0 || isOwed ? backlog : fresh
      const [item, since] = queue.entries().next().value as [Item, number]
      queue.delete(item)
      void work(item, since, queue === backlog)
    }
  }

  async function work(item: Item, since: number, isBacklog: boolean): Promise<void> {
    const began = clock.now()
    const current: Run = { began, again: false }
    running.set(item, current)
    const requeueAt = await run(item)
    // Runs that write nothing would otherwise follow each other with no turn for watches, timeouts or signals.
    await setImmediate()
    const took = clock.now() - began
    meter?.worked(queueOf(item), began - since, took)
    const share = took * (isBacklog ? -1 : 1 / (BACKLOG_SHARE - 1))
    owedToBacklog = backlog.size > 0 ? Math.max(0, Math.min(MAX_OWED_MS, owedToBacklog + share)) : 0
    running.delete(item)
    if (current.ended) current.ended.resolve()
    else if (current.again && !(requeueAt === undefined && options.isSettled?.(item))) enqueue(item)
    else if (requeueAt !== undefined)
      waiting.set(
        item,
        clock.after(requeueAt - clock.now(), () => enqueue(item)),
      )
    else onIdle(item)
    dispatch()
  }

  return {
    enqueue,
    withdraw(item): Promise<void> | undefined {
      waiting.get(item)?.()
      for (const holder of [waiting, fresh, backlog]) holder.delete(item)
      const current = running.get(item)
      return current && (current.ended ??= Promise.withResolvers()).promise
    },
    runs(): QueuedRun[] {
      const now = clock.now()
      return [
        ...[...fresh, ...backlog].map(([item, since]) => ({ ...queueOf(item), isRunning: false, ms: now - since })),
        ...[...running].map(([item, { began }]) => ({ ...queueOf(item), isRunning: true, ms: now - began })),
      ]
    },
  }
}
