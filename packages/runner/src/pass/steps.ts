import { progressOf, recordStep, type Task } from '@keelson/causation'
import { backoffDelay, ConfigError, KeelsonError, messageOf, sleep, stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Json, toJson } from '@keelson/patch'
import { entryOf, fingerprint, type State, writeState } from '@keelson/progress'
import { checkId, type Step } from '@keelson/registry'
import { saveBookkeeping } from './bookkeeping.ts'
import { bodyIn, loggerFor, type Runtime, type Slot } from './subject.ts'
import { conflictCounter } from './write.ts'

export interface Steps {
  readonly step: Step
  /** Refuses further steps, waits for a write in progress, and gives the state with every step that succeeded. */
  end(): Promise<State>
}

const MAX_RESULT_BYTES = 4096
/** Steps may fill the state this far. The rest is kept free for the errors of handlers. */
const MAX_BYTES_WITH_STEPS = 48 * 1024
const BACKOFF = { initial: 100, max: 10_000 }

export function createSteps(runtime: Runtime, slot: Slot, task: Task, initial: State, signal: AbortSignal): Steps {
  const begun = new Set<string>()
  let state = initial
  let hasEnded = false
  // Steps may run side by side, but their writes take turns.
  let writing: Promise<unknown> = Promise.resolve()

  function checkNotEnded(id: string): void {
    if (hasEnded)
      throw new KeelsonError(`The step '${id}' outlived its handler, so it does not count. Await every step.`)
  }

  async function writeOnce(): Promise<void> {
    const onConflict = conflictCounter()
    for (;;) {
      const body = bodyIn(slot, task.body.metadata.uid)
      if (!body || (await saveBookkeeping(runtime, slot, body, state, 'keep')) !== 'conflict') return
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
    checkNotEnded(id)
    if (begun.has(id)) throw new ConfigError(`Two steps have the id '${id}'. Give each its own id.`)
    begun.add(id)
    const finished = entryOf(progressOf(state, task).work?.steps, id)
    if (finished) return copyOf(finished.result)

    signal.throwIfAborted()
    let result: Json | undefined
    try {
      result = storable(await work({ key: fingerprint(id, task.work.key) }), id)
    } catch (error) {
      // The handler may catch this and try the step again.
      begun.delete(id)
      throw error
    }
    checkNotEnded(id)
    const next = recordStep(state, task, id, result)
    writeState(next, MAX_BYTES_WITH_STEPS)
    state = next
    const stored = writing.then(() => store(id))
    writing = stored.catch(() => {})
    await stored
    checkNotEnded(id)
    return copyOf(result)
  }

  return {
    step: step as Step,
    async end(): Promise<State> {
      hasEnded = true
      await writing
      return state
    },
  }
}

function copyOf(result: unknown): Json | undefined {
  return result === undefined ? undefined : toJson(result)
}

function storable(value: unknown, id: string): Json | undefined {
  const result = copyOf(value)
  if (result === undefined) return undefined
  if (holdsSecret(result)) {
    throw new ConfigError(
      `The step '${id}' returns a Secret, which would be stored in an annotation. Return only its name.`,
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
