import { setImmediate } from 'node:timers/promises'
import type { Clock, Meter, QueueName } from '@keelson/contracts'
import type { QueuedRun } from '@keelson/telemetry'
import { Lane } from './lane.ts'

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
  /** Items of different namespaces take turns. */
  readonly namespaceOf?: (item: Item) => string | undefined
  readonly accepts: (item: Item) => boolean
  /** Works on one item, and must not reject. Resolves to the time at which the item wants its next run, if it does. */
  readonly run: (item: Item) => Promise<number | undefined>
  /** Whether an item that was enqueued during its run, for example by its own writes, has dealt with that already. */
  readonly isCaughtUp?: (item: Item) => boolean
  /** Called when an item leaves the queue. */
  readonly onIdle: (item: Item) => void
}

interface Run {
  readonly began: number
  again: boolean
  ended?: PromiseWithResolvers<void>
}

/** While fresh work keeps coming, the other work gets at least one part in this many, of the runs and of the time. */
const SLOW_SHARE = 4
/** The most time that the other work can be owed, so that one long run does not delay fresh work for long afterwards. */
const MAX_OWED_MS = 1000

/**
 * Creates a work queue that holds each item at most once. A burst of changes therefore causes one run, and an item never
 * runs beside itself. An item that waits for a deadline holds no worker.
 *
 * Fresh changes go first. The backlog and the items whose deadline has come, such as retries, share what is left.
 */
export function createWorkQueue<Item>(options: WorkQueueOptions<Item>): WorkQueue<Item> {
  const { clock, concurrency, meter, queueOf, accepts, run, onIdle } = options
  const laneOf = (): Lane<Item> => new Lane(options.namespaceOf ?? (() => undefined))
  const lanes = { fresh: laneOf(), due: laneOf(), backlog: laneOf() }
  const { fresh, due, backlog } = lanes
  const waiting = new Map<Item, () => void>()
  const running = new Map<Item, Run>()
  /** The fresh runs in a row that have gone ahead of other work, and the time that they owe to it. */
  let overtakes = 0
  let owedMs = 0
  let lastSlowLane = backlog
  let isDispatchQueued = false
  const hasSlowWork = (): boolean => !due.isEmpty || !backlog.isEmpty

  function enqueue(item: Item, priority: keyof typeof lanes = 'fresh'): void {
    if (!accepts(item)) return
    const current = running.get(item)
    if (current) return void (current.again = true)
    waiting.get(item)?.()
    waiting.delete(item)
    const since = fresh.sinceOf(item) ?? due.sinceOf(item) ?? backlog.sinceOf(item)
    if (since === undefined) meter?.queued(queueOf(item))
    if (priority === 'fresh') for (const lane of [due, backlog]) lane.remove(item)
    if (since === undefined || priority === 'fresh') lanes[priority].add(item, since ?? clock.now())
    if (isDispatchQueued) return
    // The run must not start synchronously, because the caller may be the cache, in the middle of a change.
    isDispatchQueued = true
    queueMicrotask(dispatch)
  }

  function nextLane(): Lane<Item> {
    const isOwed = hasSlowWork() && (overtakes >= SLOW_SHARE - 1 || owedMs > 0)
    if (!fresh.isEmpty && !isOwed) {
      overtakes = hasSlowWork() ? overtakes + 1 : 0
      return fresh
    }
    overtakes = 0
    if (fresh.isEmpty) owedMs = 0
    return (lastSlowLane = due.isEmpty || (lastSlowLane === due && !backlog.isEmpty) ? backlog : due)
  }

  function dispatch(): void {
    isDispatchQueued = false
    while (running.size < concurrency && (!fresh.isEmpty || hasSlowWork())) {
      const lane = nextLane()
      void work(...lane.take(), lane !== fresh)
    }
  }

  async function work(item: Item, since: number, isSlow: boolean): Promise<void> {
    const began = clock.now()
    const current: Run = { began, again: false }
    running.set(item, current)
    const requeueAt = await run(item)
    // Runs that write nothing would otherwise follow each other with no turn for watches, timeouts or signals.
    await setImmediate()
    const took = clock.now() - began
    meter?.worked(queueOf(item), began - since, took)
    const share = took * (isSlow ? -1 : 1 / (SLOW_SHARE - 1))
    owedMs = hasSlowWork() ? Math.max(0, Math.min(MAX_OWED_MS, owedMs + share)) : 0
    running.delete(item)
    if (current.ended) current.ended.resolve()
    else if (current.again && !options.isCaughtUp?.(item)) enqueue(item)
    else if (requeueAt !== undefined && requeueAt <= clock.now()) enqueue(item, 'due')
    else if (requeueAt !== undefined)
      waiting.set(
        item,
        clock.after(requeueAt - clock.now(), () => enqueue(item, 'due')),
      )
    else onIdle(item)
    dispatch()
  }

  return {
    enqueue,
    withdraw(item): Promise<void> | undefined {
      waiting.get(item)?.()
      waiting.delete(item)
      for (const lane of Object.values(lanes)) lane.remove(item)
      const current = running.get(item)
      return current && (current.ended ??= Promise.withResolvers()).promise
    },
    runs(): QueuedRun[] {
      const now = clock.now()
      return [
        ...Object.values(lanes)
          .flatMap((lane) => lane.entries())
          .map(([item, since]) => ({ ...queueOf(item), isRunning: false, ms: now - since })),
        ...[...running].map(([item, { began }]) => ({ ...queueOf(item), isRunning: true, ms: now - began })),
      ]
    },
  }
}
