// Plays one stage of a scenario, with the fault that belongs to it.

import type { Fault as ProxyFault, ProxiedRequest } from '@keelson/control-plane'
import type { Sandbox } from './cluster/sandbox.ts'
import { addressOf, describeWrite, isWrite } from './cluster/writes.ts'
import { type Fault, isAtWrite, spansTwoStages } from './faults.ts'
import type { Notice } from './process/protocol.ts'
import type { Stage } from './scenario.ts'
import type { Supervised } from './supervised.ts'

const SERVER_ERROR = {
  apiVersion: 'v1',
  kind: 'Status',
  status: 'Failure',
  reason: 'InternalError',
  code: 500,
  message: 'keelson verify has failed this write',
}

/** Owns the one fault of a run: it arms it, notes where it came, and takes it away again. */
export class Injection implements Disposable {
  readonly #fault: Fault
  readonly #sandbox: Sandbox
  readonly #operator: Supervised
  readonly #armed: { remove(): void }[] = []
  #hit: { readonly point?: string; readonly handler?: string | undefined } | undefined
  #worksLeft = Infinity
  #lastHandler: string | undefined

  constructor(fault: Fault, sandbox: Sandbox, operator: Supervised) {
    this.#fault = fault
    this.#sandbox = sandbox
    this.#operator = operator
  }

  /** Where the fault came, or undefined if it has not. */
  get hit(): { readonly point?: string; readonly handler?: string | undefined } | undefined {
    return this.#hit
  }

  hear(notice: Notice): void {
    this.#lastHandler = notice.handler
    if (notice.type !== 'worked' || --this.#worksLeft !== 0) return
    this.#hit = { point: notice.step === undefined ? 'the call' : `the step '${notice.step}'`, handler: notice.handler }
    void this.#operator.kill()
  }

  /** Call this before a stage is applied. */
  async before(index: number, { manifest }: Stage): Promise<void> {
    const { type, stage, point = 1 } = this.#fault
    const { proxy, client } = this.#sandbox
    if (index !== stage) return
    this.#lastHandler = undefined
    if (type === 'kill-before-record') this.#worksLeft = point
    else if (isAtWrite(this.#fault) || type === 'late-watches') this.#armAtWrite(point)
    else this.#hit = {}
    if (type === 'down' || type === 'down-across') await this.#operator.stop()
    if (type !== 'late-object') return
    const { plural } = await client.discovery.find({ apiVersion: manifest.apiVersion, kind: manifest.kind })
    this.#armed.push(proxy.stallOpen((request) => request.kind === 'watch' && addressOf(request)?.plural === plural))
  }

  /** Call this once a stage has been applied. Returns whether the operator may settle now, and be judged. */
  async after(index: number): Promise<boolean> {
    const { type, stage } = this.#fault
    const last = stage + Number(spansTwoStages(this.#fault))
    if (index < stage || index > last) return true
    if (type.startsWith('late-')) await this.#operator.linger()
    if (type.startsWith('late-') && index === last) this[Symbol.dispose]()
    return index === last
  }

  #armAtWrite(point: number): void {
    const { type } = this.#fault
    const { proxy } = this.#sandbox
    const first = proxy.requests.length
    const meets = (request: ProxiedRequest): boolean => {
      if (!isWrite(request) || proxy.requests.slice(first).filter(isWrite).length !== point) return false
      this.#hit = { point: describeWrite(request), handler: this.#lastHandler }
      if (type === 'late-watches') this.#armed.push(proxy.stallOpen('watch'))
      return type !== 'late-watches'
    }
    // The kill comes when the server has answered, and before the answer is passed on.
    const kill: ProxyFault = { type: 'rewrite', edit: (answer) => (void this.#operator.kill(), answer) }
    const failure: ProxyFault = { type: 'replace', status: 500, body: SERVER_ERROR }
    this.#armed.push(
      proxy.inject(meets, type === 'lose-reply' ? { type } : type === 'fail-write' ? failure : kill, { times: 1 }),
    )
  }

  [Symbol.dispose](): void {
    this.#worksLeft = Infinity
    for (const armed of this.#armed.splice(0)) armed.remove()
  }
}
