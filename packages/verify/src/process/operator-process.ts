import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { KeelsonError } from '@keelson/contracts'
import { WORKER_FILE } from '../worker-file.ts'
import type { Answer, Notice, Remote } from './protocol.ts'

const ANSWER_TIMEOUT_MS = 60_000

export class ProcessEnded extends KeelsonError {}

export interface Launch {
  readonly file: string
  /** The path of an administrator's kubeconfig that does not lead through the fault proxy. */
  readonly admin: string
  readonly env: Readonly<Record<string, string>>
}

/** Owns one process that has loaded the operator's file. */
export class OperatorProcess {
  /** Hears of the operator's calls. It may kill the process. */
  onNotice: (notice: Notice) => void = () => {}
  readonly #child: ChildProcess
  readonly #ended: Promise<unknown>
  readonly #questions = new Map<number, (answer: Answer) => void>()
  #asked = 0
  #output = ''

  constructor({ file, admin, env }: Launch) {
    const child = (this.#child = fork(WORKER_FILE, [file, admin], {
      env: { ...process.env, ...env },
      execArgv: [],
      silent: true,
    }))
    // A message to a process that has just died is an error, which `#ended` already tells of.
    child.on('error', () => {})
    this.#ended = new Promise((resolve) => child.once('exit', resolve))
    child.stdout?.resume()
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (this.#output = (this.#output + text).slice(-2000)))
    child.on('message', (message: Answer | Notice) => {
      if ('id' in message) return this.#questions.get(message.id)?.(message)
      this.onNotice(message)
      if (message.type === 'worked' && !child.killed) child.send('go on')
    })
  }

  get wasKilled(): boolean {
    return this.#child.killed
  }

  async ask<Method extends keyof Remote>(
    method: Method,
    ...args: Parameters<Remote[Method]>
  ): Promise<Awaited<ReturnType<Remote[Method]>>> {
    const id = ++this.#asked
    const { promise, resolve } = Promise.withResolvers<Answer>()
    this.#questions.set(id, resolve)
    this.#child.send({ id, method, args })
    const answer = await Promise.race([
      promise,
      this.#ended.then(() => 'has ended'),
      once(AbortSignal.timeout(ANSWER_TIMEOUT_MS), 'abort').then(() => 'does not answer'),
    ])
    this.#questions.delete(id)
    if (typeof answer === 'string') throw new ProcessEnded(`The operator's process ${answer}. ${this.#output}`.trim())
    if (answer.error !== undefined) throw new KeelsonError(answer.error)
    return answer.value as never
  }

  /** Sends SIGKILL before it returns, and resolves when the process has gone. */
  async kill(): Promise<void> {
    this.#child.kill('SIGKILL')
    await this.#ended
  }
}

/** Hands out processes that were started ahead, because loading takes longer than most runs do. */
export class ProcessPool implements AsyncDisposable {
  readonly #launch: Launch
  readonly #all: OperatorProcess[] = []
  readonly #spares: OperatorProcess[] = []

  constructor(launch: Launch) {
    this.#launch = launch
  }

  take(): OperatorProcess {
    while (this.#spares.length < 3) this.#spares.push(new OperatorProcess(this.#launch))
    const taken = this.#spares.shift() as OperatorProcess
    this.#all.push(taken)
    return taken
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#all, ...this.#spares].map((one) => one.kill()))
  }
}
