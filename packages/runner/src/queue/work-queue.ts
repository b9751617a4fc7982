import { setImmediate } from 'node:timers/promises'
import type { Clock, Meter, QueueName } from '@keelson/contracts'
import type { QueuedRun } from '@keelson/telemetry'

export interface WorkQueue<Item> {
  /** Asks for a run as soon as a worker is free. Backlog gives way to fresh work, but keeps a share of the workers. */
  wake(item: Item, priority?: 'fresh' | 'backlog'): void
  /** Forgets an item that is no longer accepted. Gives the wait for its run, if one is in progress. */
  withdraw(item: Item): Promise<void> | undefined
  runs(): QueuedRun[]
}

export interface WorkQueueOptions<Item> {
  readonly clock: Clock
  readonly concurrency: number
  readonly meter?: Meter
  readonly queueOf: (item: Item) => QueueName
  readonly accepts: (item: Item) => boolean
  /** Must not reject. Resolves to the time at which the item wants its next run, if it does. */
  readonly run: (item: Item) => Promise<number | undefined>
  /** Whether the wakes during a run, such as those by its own writes, have left nothing to do. */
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
/** So that one long run does not keep fresh work waiting for long afterwards. */
const MAX_OWED_MS = 1000

/** Holds each item at most once, so that bursts collapse and an item never runs beside itself. Waiting takes no worker. */
export function createWorkQueue<Item>(options: WorkQueueOptions<Item>): WorkQueue<Item> {
  const { clock, concurrency, meter, queueOf, accepts, run, onIdle } = options
  // In the order of arrival, and with its time.
  const fresh = new Map<Item, number>()
  const backlog = new Map<Item, number>()
  const waiting = new Map<Item, () => void>()
  const running = new Map<Item, Run>()
  let turn = 0
  let owedToBacklog = 0
  let isPumpQueued = false

  function wake(item: Item, priority = 'fresh'): void {
    if (!accepts(item)) return
    const current = running.get(item)
    if (current) return void (current.again = true)
    waiting.get(item)?.()
    waiting.delete(item)
    const since = fresh.get(item) ?? backlog.get(item)
    if (since === undefined) meter?.queued(queueOf(item))
    if (priority === 'fresh') backlog.delete(item)
    if (!fresh.has(item)) (priority === 'fresh' ? fresh : backlog).set(item, since ?? clock.now())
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
      const [item, since] = queue.entries().next().value as [Item, number]
      queue.delete(item)
      void work(item, since, queue === backlog)
    }
  }

  async function work(item: Item, since: number, isBacklog: boolean): Promise<void> {
    const began = clock.now()
    const current: Run = { began, again: false }
    running.set(item, current)
    const wakeAt = await run(item)
    // Runs that write nothing would otherwise follow each other with no turn for watches, timeouts or signals.
    await setImmediate()
    const took = clock.now() - began
    meter?.worked(queueOf(item), began - since, took)
    const share = took * (isBacklog ? -1 : 1 / (BACKLOG_SHARE - 1))
    owedToBacklog = backlog.size > 0 ? Math.max(0, Math.min(MAX_OWED_MS, owedToBacklog + share)) : 0
    running.delete(item)
    if (current.ended) current.ended.resolve()
    else if (current.again && !(wakeAt === undefined && options.isSettled?.(item))) wake(item)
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
