// The durable waits of one call. causation/src/waits.ts decides whether each is over.

import { setImmediate } from 'node:timers/promises'
import {
  approvalOf,
  copyOfResult,
  describeWait,
  isSecret,
  isSettled,
  judgeWait,
  storable,
  type Task,
  waitRefusalOf,
  type WaitRequest,
} from '@keelson/causation'
import { type Clock, ConfigError, describeSelector, PermanentError } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { Json } from '@keelson/patch'
import { entryOf, type Wait } from '@keelson/progress'
import { callOption, checkId, type Waits } from '@keelson/registry'
import type { Body } from '../model/served-kind.ts'
import type { Checkpoint } from './checkpoint.ts'
import { handedOut, insideStep, SUSPENDED, type Suspension } from './suspension.ts'
import { approvalRequest, type AwaitedObject, sleepRequest, untilRequest, windowRequest } from './wait-options.ts'

/**
 * Looks at the object of a `wait.until`. If `check` finds nothing yet, the object is watched from then on, and the handler
 * is due again once it does.
 */
export type Follow = (
  id: string,
  object: AwaitedObject,
  check: (body: Body | undefined) => Json | undefined,
) => Promise<Json | undefined>

export interface WaitParts {
  readonly task: Task
  readonly checkpoint: Checkpoint
  readonly follow: Follow
  /** Lets `callHandler` say which waits are over, and with what result. */
  readonly finishedWaits?: Readonly<Record<string, unknown>> | undefined
}

export interface CallWaits {
  readonly api: Waits
  /** Call this before a step of the handler begins. It throws `SUSPENDED` if a window or an approval no longer lets it. */
  admit(step: string): Promise<void>
  /** Throws if the handler has ended without awaiting a wait that is pending. */
  readonly checkAwaited: () => void
}

const MAX_RESULT_BYTES = 4096

export function createWaits(
  clock: Clock,
  { task, checkpoint, follow, finishedWaits = {} }: WaitParts,
  suspension: Suspension,
  signal: AbortSignal,
): CallWaits {
  const { handler, operator } = task
  const begun = new Set<string>()
  /** The pending waits that the handler has not awaited. */
  const ignored = new Map<string, Wait['type']>()
  /** The windows and approvals that have passed in this call, and that the next steps still depend on. */
  const gates = new Map<string, WaitRequest>()
  const storedAt = (id: string): Wait | undefined => entryOf(checkpoint.progress.work?.waits, id)

  function judge(id: string, request: WaitRequest, body = task.body): Wait {
    const wait = judgeWait({ body, operator, handler, id }, request, storedAt(id), clock.now())
    if (!isEqual(wait, storedAt(id))) checkpoint.noteWait(id, wait)
    return wait
  }

  /** `requestOf` is not called for a wait that has its answer already. */
  async function reach(
    id: string,
    type: Wait['type'],
    requestOf: () => WaitRequest | Promise<WaitRequest>,
  ): Promise<unknown> {
    checkId(id, 'A wait')
    const step = insideStep.getStore()
    const refusal =
      step === undefined
        ? waitRefusalOf(handler)
        : `The step '${step}' runs as a whole or not at all, so it cannot wait. Wait before or after it.`
    if (refusal) throw new ConfigError(refusal)
    if (begun.has(id)) throw new ConfigError(`Two waits have the id '${id}'. Give each its own id.`)
    if (suspension.awaiting) throw SUSPENDED
    begun.add(id)
    if (Object.hasOwn(finishedWaits, id)) return type === 'until' ? finishedWaits[id] : undefined
    let wait = storedAt(id)
    if (wait?.type !== type || !isSettled(wait, checkpoint.progress.work?.steps)) {
      const request = await requestOf()
      if (suspension.awaiting || checkpoint.isClosed) throw SUSPENDED
      signal.throwIfAborted()
      const isNew = wait === undefined
      wait = judge(id, request)
      if (wait.done && (type === 'window' || type === 'approval')) gates.set(id, request)
      // A result is stored before the handler acts on it. A deadline is stored with the call's outcome, unless a step delays that.
      if (wait.timedOut || (wait.done && type === 'until') || (isNew && !wait.done && (await isStepRunning())))
        await checkpoint.storeWaits(signal)
    }
    if (wait.timedOut)
      throw new PermanentError(`Timed out waiting for ${describeWait(id, wait)}.`, { reason: 'Timeout' })
    if (!wait.done) throw SUSPENDED
    return copyOfResult(wait.result)
  }

  async function isStepRunning(): Promise<boolean> {
    await setImmediate()
    return suspension.steps > 0
  }

  function begin(id: string, type: Wait['type'], requestOf: () => WaitRequest | Promise<WaitRequest>): Promise<never> {
    const reached = reach(id, type, requestOf)
    ignored.set(id, type)
    suspension.track(reached)
    reached.then(
      () => ignored.delete(id),
      () => {},
    )
    return handedOut(reached, () => {
      ignored.delete(id)
      reached.catch((error: unknown) => error === SUSPENDED && suspension.block(id))
    }) as Promise<never>
  }

  async function untilNow(
    id: string,
    options: unknown,
    check: (body: Body | undefined) => unknown,
  ): Promise<WaitRequest> {
    const { timeout, ...object } = untilRequest(id, options, check, task.body.metadata.namespace)
    const found = await follow(id, object, (body) => {
      const value = callOption({ kind: handler.kind, id: handler.id }, `The check of the wait '${id}'`, () =>
        check(body),
      )
      if (!value) return undefined
      return body && isSecret(body) ? true : storable(value, `The wait '${id}'`, task.body, MAX_RESULT_BYTES)
    })
    return { type: 'until', timeout, found, object: `${describeSelector(object.selector)} ${object.name}` }
  }

  /** An approval of a newer spec than this call has seen is for the next call, so it closes the gate too. */
  function isOpen(id: string, request: WaitRequest): boolean {
    const newest = checkpoint.newestBody ?? task.body
    const approvalFor = (body: Body): string => approvalOf({ body, operator, handler, id }, storedAt(id) as Wait)
    if (request.type !== 'approval' || approvalFor(newest) === approvalFor(task.body))
      return judge(id, request, newest).done === true
    // The object may still show the wait as pending. It stays that wait, since someone may be approving it right now.
    const shown = entryOf(task.work?.waits, id)
    checkpoint.noteWait(id, shown && !shown.done ? shown : { ...judge(id, request, newest), admitted: undefined })
    return false
  }

  const closedGates = (): string[] => [...gates].filter((gate) => !isOpen(...gate)).map(([id]) => id)

  /** Throws if a gate has closed since it was passed. */
  function checkGates(): void {
    const closed = closedGates()
    for (const id of closed) suspension.block(id)
    if (closed.length > 0) throw SUSPENDED
  }

  return {
    api: {
      sleep: (id, duration) => begin(id, 'sleep', () => sleepRequest(id, duration)),
      window: (id, options) => begin(id, 'window', () => windowRequest(id, options)),
      approval: (id, options) => begin(id, 'approval', () => approvalRequest(id, options)),
      until: (id, options, check) =>
        begin(id, 'until', () => untilNow(id, options, check as (body: Body | undefined) => unknown)),
    },
    async admit(step): Promise<void> {
      const [forgotten] = [...ignored].find(([, type]) => type === 'approval' || type === 'window') ?? []
      if (forgotten !== undefined)
        throw new ConfigError(
          `The step '${step}' would begin before the wait '${forgotten}' is over. Await that first.`,
        )
      const { steps } = checkpoint.progress.work ?? {}
      for (const id of gates.keys()) if (isSettled(storedAt(id) as Wait, steps)) gates.delete(id)
      checkGates()
      for (const id of gates.keys()) {
        const wait = storedAt(id) as Wait
        checkpoint.noteWait(id, { ...wait, admitted: [...new Set([...(wait.admitted ?? []), step])] })
      }
      if (![...gates.values()].some(({ type }) => type === 'approval')) return
      // The approval must hold after a crash from here on. The write also shows any edit that the watch has not yet.
      await checkpoint.storeWaits(signal, closedGates)
      checkGates()
    },
    checkAwaited(): void {
      const [id] = ignored.keys()
      if (id !== undefined) throw new ConfigError(`The handler has ended without awaiting the wait '${id}'. Await it.`)
    },
  }
}
