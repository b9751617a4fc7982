import { type OwnPatch, progressOf, recordStep, type Task } from '@keelson/causation'
import { backoffDelay, ConfigError, KeelsonError, messageOf, sleep, stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json, toJson } from '@keelson/patch'
import { entryOf, fingerprint, type State, writeState } from '@keelson/progress'
import { checkId, type Step } from '@keelson/registry'
import { saveBookkeeping } from './bookkeeping.ts'
import { quotesSecret } from './redact.ts'
import { type Body, bodyIn, loggerFor, type Runtime, type Slot } from './subject.ts'
import { conflictCounter } from './write.ts'

export interface Steps {
  readonly step: Step
  /** Once the handler has ended: refuses new steps and waits for those in flight. Rejects if one of them fails. */
  drain(): Promise<void>
  /** Discards the steps still in flight, and gives the state with every step that succeeded, and the writes made. */
  end(): Promise<{ state: State; writes: OwnPatch[] }>
}

const MAX_RESULT_BYTES = 4096
/** Steps may fill the state this far. The rest is kept free for the errors of handlers. */
const MAX_BYTES_WITH_STEPS = 48 * 1024
const BACKOFF = { initial: 100, max: 10_000 }

export function createSteps(runtime: Runtime, slot: Slot, task: Task, initial: State, signal: AbortSignal): Steps {
  const begun = new Set<string>()
  let state = initial
  const inFlight = new Set<Promise<unknown>>()
  const writes: OwnPatch[] = []
  let isDraining = false
  let hasEnded = false
  // Steps may run side by side, but their writes take turns.
  let writing: Promise<unknown> = Promise.resolve()

  const outlived = (id: string): KeelsonError =>
    new KeelsonError(`The step '${id}' outlived its handler, so it does not count.`)

  async function writeOnce(): Promise<void> {
    const onConflict = conflictCounter()
    for (;;) {
      const body = bodyIn(slot, task.body.metadata.uid)
      const saved = body && (await saveBookkeeping(runtime, slot, body, state, 'keep'))
      if (typeof saved === 'object') writes.push(saved)
      if (saved !== 'conflict') return
      onConflict()
    }
  }

  /** The handler cannot go on until this is done. If it is aborted meanwhile, the step is stored with its outcome. */
  async function store(id: string): Promise<void> {
    for (let failures = 1; !hasEnded; failures++) {
      try {
        return await writeOnce()
      } catch (error) {
        if (failures === 1)
          loggerFor(runtime, slot, task.handler).warn(`Cannot store the step '${id}' yet. ${messageOf(error)}`)
        await sleep(runtime.clock, backoffDelay(BACKOFF, failures, Math.random()), signal)
      }
    }
  }

  async function step(id: string, work: (context: { key: string }) => unknown): Promise<unknown> {
    checkId(id, 'A step')
    if (isDraining || hasEnded) throw outlived(id)
    if (begun.has(id)) throw new ConfigError(`Two steps have the id '${id}'. Give each its own id.`)
    begun.add(id)
    const finished = entryOf(progressOf(state, task).work?.steps, id)
    if (finished) return copyOf(finished.result)

    signal.throwIfAborted()
    let result: Json | undefined
    try {
      result = storable(await work({ key: fingerprint(id, task.work.key) }), id, task.body)
    } catch (error) {
      // The handler may catch this and try the step again.
      begun.delete(id)
      throw error
    }
    if (hasEnded) throw outlived(id)
    const next = recordStep(state, task, id, result)
    writeState(next, MAX_BYTES_WITH_STEPS)
    state = next
    const stored = writing.then(() => store(id))
    writing = stored.catch(() => {})
    await stored
    if (hasEnded) throw outlived(id)
    return copyOf(result)
  }

  return {
    step(id, work) {
      const running = step(id, work)
      inFlight.add(running)
      // This also marks a failure as handled, so one that the handler never awaits cannot end the process.
      const forget = (): boolean => inFlight.delete(running)
      running.then(forget, forget)
      return running as Promise<never>
    },
    async drain(): Promise<void> {
      isDraining = true
      const failure = (await Promise.allSettled(inFlight)).find((result) => result.status === 'rejected')
      if (failure) throw failure.reason
    },
    async end() {
      hasEnded = true
      await writing
      return { state, writes }
    },
  }
}

function copyOf(result: unknown): Json | undefined {
  return result === undefined ? undefined : toJson(result)
}

function storable(value: unknown, id: string, body: Body): Json | undefined {
  const result = copyOf(value)
  if (result === undefined) return undefined
  if (holdsSecret(result) || quotesSecret(stringifyJson(result), body)) {
    throw new ConfigError(
      `The step '${id}' returns a Secret or its data, which would be stored in an annotation. Return only its name.`,
    )
  }
  if (Buffer.byteLength(stringifyJson(result)) > MAX_RESULT_BYTES) {
    throw new ConfigError(
      `The step '${id}' returns more than ${MAX_RESULT_BYTES} bytes. Return only what later steps need.`,
    )
  }
  return result
}

function holdsSecret(value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false
  const isOne = isJsonObject(value) && value.kind === 'Secret' && (value.data ?? value.stringData) !== undefined
  return isOne || Object.values(value).some(holdsSecret)
}
