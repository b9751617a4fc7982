import { setTimeout } from 'node:timers/promises'
import type { KubeObject } from '@keelson/patch'
import type { Unfinished } from '@keelson/runner'
import type { Sandbox } from './cluster/sandbox.ts'
import { describeWrite, isWrite } from './cluster/writes.ts'
import type { Problem } from './judge/judge.ts'
import { type OperatorProcess, ProcessEnded, type ProcessPool } from './process/operator-process.ts'
import type { Description, Notice } from './process/protocol.ts'

export interface Bench {
  readonly sandbox: Sandbox
  readonly pool: ProcessPool
  readonly operator: Description
}

/** The operator cannot be brought to rest. That ends the run. */
export class Unsettled extends Error {
  readonly problem: Problem

  constructor(problem: Problem) {
    super(problem.message)
    this.problem = problem
  }
}

const SETTLE_TIMEOUT_MS = 30_000
const MAX_WRITES_TO_ONE_PATH = 100
/** How often the clock skips to a retry, and to anything at all, before what is left counts as unfinished. */
const [MAX_RETRIES, MAX_SKIPS] = [6, 40]

/** Owns the operator of one run: its present process, and how far its clock is ahead. It restarts a process that was killed. */
export class Supervised implements AsyncDisposable {
  readonly #bench: Bench
  readonly #onNotice: (notice: Notice) => void
  #process: OperatorProcess | undefined
  #ahead = 0

  constructor(bench: Bench, onNotice: (notice: Notice) => void) {
    this.#bench = bench
    this.#onNotice = onNotice
  }

  async kill(): Promise<void> {
    await this.#process?.kill()
  }

  async stop(): Promise<void> {
    if (this.#process?.wasKilled === false) await this.#process.ask('stop')
    await this.kill()
  }

  async advance(ms: number): Promise<void> {
    this.#ahead += ms
    await this.#asking((running) => running.ask('advance', ms))
  }

  /** Gives the operator a moment to do what it can while a watch is held back. */
  async linger(): Promise<void> {
    for (let [quiet, polls] = [0, 0]; quiet < 3 && polls < 20; polls++, await setTimeout(20)) {
      const { busy = [] } = (await this.#asking((running) => running.ask('poll', true))) ?? {}
      quiet = busy.length > 0 ? 0 : quiet + 1
    }
  }

  /** Runs the operator until it is idle. Meanwhile it gives every approval, and skips the time until each retry or wait ends. */
  async settle(): Promise<{ readonly objects: KubeObject[]; readonly unfinished: readonly Unfinished[] }> {
    const { sandbox, operator } = this.#bench
    for (let [skips, retries] = [0, 0]; ; skips++) {
      const idle = await this.#untilIdle()
      const { objects, unfinished } = idle
      const asking = objects.flatMap((object) => {
        const approvals = unfinished.flatMap((one) => (one.uid === object.metadata.uid ? (one.approvals ?? []) : []))
        return approvals.length > 0 ? sandbox.annotate(object, `${operator.name}/approve`, approvals.join(',')) : []
      })
      await Promise.all(asking)
      const now = Date.now() + this.#ahead
      const due = unfinished.filter(({ state, dueAt }) =>
        state === 'retrying' ? retries < MAX_RETRIES : state === 'requeued' || dueAt !== undefined,
      )
      if (skips === MAX_SKIPS || asking.length + due.length === 0) return idle
      if (asking.length > 0) continue
      if (due.some(({ state }) => state === 'retrying')) retries++
      const guess = now + 1000 * 2 ** Math.min(skips, 10)
      await this.advance(Math.max(0, Math.min(...due.map(({ dueAt = guess }) => dueAt)) - now) + 10)
    }
  }

  async #untilIdle(): ReturnType<Supervised['settle']> {
    const { sandbox } = this.#bench
    const { requests } = sandbox.proxy
    const first = requests.length
    for (const deadline = performance.now() + SETTLE_TIMEOUT_MS; ;) {
      const seen = requests.length
      const { busy = ['it is starting'], unfinished = [] } =
        (await this.#asking((running) => running.ask('poll', false))) ?? {}
      const objects = await sandbox.list()
      const hasTidied = await sandbox.tidy(objects)
      if (busy.length === 0 && !hasTidied && !requests.slice(seen).some(isWrite) && !this.#process?.wasKilled)
        return { objects, unfinished }
      const isLate = performance.now() > deadline
      const [most = []] = [...Map.groupBy(requests.slice(first).filter(isWrite), describeWrite).values()].toSorted(
        (left, right) => right.length - left.length,
      )
      const toOne = most.filter(({ path }) => path === most.at(-1)?.path)
      if (toOne[0] && toOne.length > (isLate ? 10 : MAX_WRITES_TO_ONE_PATH))
        throw new Unsettled({
          problem: 'endless writes',
          message: `The operator does not stop sending ${describeWrite(toOne[0])}.`,
        })
      if (isLate)
        throw new Unsettled({
          problem: 'never settles',
          message: `After 30 s, ${[...new Set(busy)].slice(0, 5).join('; ')}.`,
        })
    }
  }

  /** Starts a process if none runs. Returns undefined if it is killed before it has answered. */
  async #asking<Value>(ask: (running: OperatorProcess) => Promise<Value>): Promise<Value | undefined> {
    try {
      if (this.#process?.wasKilled === false) return await ask(this.#process)
      await this.kill()
      this.#process = Object.assign(this.#bench.pool.take(), { onNotice: this.#onNotice })
      await this.#process.ask('start', {
        kubeconfig: this.#bench.sandbox.proxy.kubeconfig,
        role: 'handlers',
        ahead: this.#ahead,
      })
    } catch (error) {
      if (!(error instanceof ProcessEnded)) throw error
      if (!this.#process?.wasKilled) throw new Unsettled({ problem: 'crash', message: error.message })
    }
    return undefined
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.kill()
  }
}
