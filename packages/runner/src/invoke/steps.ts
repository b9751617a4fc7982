import {
  afterFailure,
  copyOfResult,
  isIgnored,
  type Outcome,
  putInStatus,
  shorten,
  storable,
  type Task,
} from '@keelson/causation'
import { ConfigError, KeelsonError, type Logger, PermanentError, StopError, TemporaryError } from '@keelson/contracts'
import type { Json } from '@keelson/patch'
import { entryOf, type Failures, fingerprint } from '@keelson/progress'
import { type Step, type StepContext, stepOptionsOf, type StepSettings } from '@keelson/registry'
import { momentOf, type OperatorConfig } from '../model/context.ts'
import { redacted } from '../report/redaction.ts'
import { type Attempt, attempt, type Ending, failureOf } from './attempt.ts'
import type { Checkpoint } from './checkpoint.ts'
import { openScope, type StepScope } from './step-scope.ts'
import { insideStep, SUSPENDED, type Suspension } from './suspension.ts'

/** Lets `callHandler` choose what the runtime takes from the stored state. */
interface StepDefaults {
  readonly keyOf: (id: string) => string
  /** How often each unfinished step has failed before. */
  readonly attempts: number
}

/** The durable steps of one call. A step's result is stored before the handler goes on, and a retry skips the step. */
export interface Steps {
  /** Returns the `step` function for a handler with this signal. */
  under(signal: AbortSignal): Step
  /** Runs the handler, and waits for its steps too, so that a retry cannot run beside them. */
  around(handler: () => unknown): Promise<unknown>
  /** Returns the handler's outcome, if what it threw came from a step that counts its own attempts. */
  outcomeOf(thrown: unknown): Outcome | undefined
  /** The steps that are running. Once the handler has ended, these are the steps that have outlived their timeouts. */
  readonly running: ReadonlySet<Attempt>
  /** The handler has reached steps, and every one of them had been finished by an earlier call. */
  readonly hasSkippedAll: () => boolean
}

type Work = (context: StepContext) => unknown

const MAX_RESULT_BYTES = 4096

export interface StepParts {
  readonly task: Task
  readonly checkpoint: Checkpoint
  readonly logger: Logger
  readonly stepDefaults?: StepDefaults
}

/** `abort` aborts the signal of the whole call. `admit` is asked before each of the handler's own steps begins. */
export function createSteps(
  config: Pick<OperatorConfig, 'clock' | 'random' | 'redact'>,
  { task, checkpoint, logger, stepDefaults }: StepParts,
  abort: (error: StopError) => void,
  suspension: Suspension,
  admit: (id: string) => Promise<void> | undefined,
): Steps {
  const { clock } = config
  const root = openScope('')
  const running = new Set<Attempt>()
  const begun = new Set<string>()
  /** The steps that have timed out, and may still be running. */
  const overdue = new Map<string, Promise<unknown>>()
  /** The errors of steps that have their own retry options, each with the id of its step. */
  const blamed = new Map<unknown, string>()

  let hasPerformed = false

  const stored = (): Task['work'] => checkpoint.progress.work
  const failuresOf = (id: string): Failures =>
    entryOf(stored()?.failingSteps, id) ?? { attempts: stepDefaults?.attempts }
  const outlived = (id: string): KeelsonError =>
    new KeelsonError(`The step '${id}' outlived its handler, so it does not count.`)

  function blame(id: string, thrown: unknown): unknown {
    blamed.set(thrown, id)
    return thrown
  }

  /** A step that this change has begun under a former id keeps that id until the change ends. */
  function storedIdOf(prefix: string, { id, formerly }: StepSettings): string {
    if (formerly.length === 0) return prefix + id
    const known = Object.keys({ ...stored()?.steps, ...stored()?.failingSteps })
    const hasBegun = (name: string): boolean =>
      known.some((other) => other === prefix + name || other.startsWith(`${prefix}${name}/`))
    return prefix + ([id, ...formerly].find(hasBegun) ?? id)
  }

  function stepIn(scope: StepScope, signal: AbortSignal): Step {
    return (idOrOptions, work) => {
      const started = step(scope, signal, idOrOptions, work)
      suspension.track(started, true)
      return scope.add(started, signal) as Promise<never>
    }
  }

  async function step(scope: StepScope, signal: AbortSignal, idOrOptions: unknown, work: Work): Promise<unknown> {
    const settings = stepOptionsOf(idOrOptions)
    const id = storedIdOf(scope.prefix, settings)
    if (typeof work !== 'function') throw new ConfigError(`There is no function for the step '${id}'. Pass it last.`)
    if (suspension.awaiting) throw SUSPENDED
    if (scope.isOver || checkpoint.isClosed) throw outlived(id)
    if (begun.has(id)) throw new ConfigError(`Two steps have the id '${id}'. Give each its own id.`)
    begun.add(id)
    try {
      const { result } = entryOf(stored()?.steps, id) ?? {
        result: await perform(id, settings, signal, work, scope === root),
      }
      return copyOfResult(result)
    } catch (error) {
      // The handler may catch this error and try the step again, together with the steps inside it.
      for (const other of begun) if (other === id || other.startsWith(`${id}/`)) begun.delete(other)
      throw error
    }
  }

  async function perform(
    id: string,
    { policy, storesResult }: StepSettings,
    outer: AbortSignal,
    work: Work,
    isOutermost: boolean,
  ): Promise<Json | undefined> {
    hasPerformed = true
    await overdue.get(id)
    const stopReason = await checkpoint.checkBeforeStep(outer)
    if (stopReason && !checkpoint.isClosed) abort(new StopError(stopReason))
    outer.throwIfAborted()
    const failures = { started: new Date(clock.now()).toISOString(), ...failuresOf(id) }
    const { error = 'It is waiting.', retryAt, failed, attempts: retry = 0 } = failures
    if (failed) throw blame(id, new PermanentError(error))
    if (retryAt && Date.parse(retryAt) > clock.now()) throw blame(id, new TemporaryError(error))
    if (isOutermost) await admit(id)

    const scope = openScope(`${id}/`)
    const { edits } = checkpoint
    const call = attempt(clock, policy?.timeout ?? Infinity, outer, async (signal) => {
      const context = {
        key: stepDefaults?.keyOf(id) ?? fingerprint(id, task.identify().key),
        step: stepIn(scope, signal),
        signal,
        retry,
        started: new Date(failures.started),
      }
      const result = storable(
        await scope.around(() => insideStep.run(id, work, context)),
        `The step '${id}'`,
        task.body,
        MAX_RESULT_BYTES,
      )
      if (storesResult) putInStatus(checkpoint.patch, `${task.handler.id}/${id}`, result, task.body)
      // A finished step is not run again, so what it has patched must land before its success does.
      if (checkpoint.edits !== edits) await checkpoint.flushPatch(signal)
      return result
    })
    running.add(call)
    void call.ended.then(() => running.delete(call))
    const ending = await call.ending
    if (ending.type === 'timeout') overdue.set(id, call.ended)
    else running.delete(call)
    if (checkpoint.isClosed) throw outlived(id)
    if (ending.type !== 'returned') recordFailure(id, policy, failures, ending)

    const result = ending.type === 'returned' ? (ending.value as Json | undefined) : undefined
    await checkpoint.storeStep(id, result, outer)
    if (checkpoint.isClosed) throw outlived(id)
    return result
  }

  /** Records a step's failure and throws its error, unless the step's options say to ignore it. */
  function recordFailure(
    id: string,
    policy: StepSettings['policy'],
    before: Failures & { started: string },
    ending: Exclude<Ending, { type: 'returned' }>,
  ): void {
    const { thrown } = ending
    if (ending.type === 'interrupted' || blamed.has(thrown)) throw thrown
    const raw = failureOf(ending)
    const failure = { ...raw, message: redacted(config, raw.message, task.body) }
    if (policy && isIgnored(failure, policy))
      return logger.warn(`The step '${id}' failed, which is ignored: ${failure.message}`)
    const failures = policy
      ? afterFailure(before, failure, policy, momentOf(config))
      : { started: before.started, attempts: (before.attempts ?? 0) + 1 }
    checkpoint.noteStepFailure(id, failures)
    throw policy ? blame(id, thrown) : thrown
  }

  return {
    under: (signal) => stepIn(root, signal),
    around: (handler) => root.around(handler),
    running,
    hasSkippedAll: () => begun.size > 0 && !hasPerformed,
    outcomeOf(thrown): Outcome | undefined {
      if (!blamed.has(thrown)) return undefined
      // If steps failed side by side, the handler throws only one error. The retry is due when the first of them is.
      const ids = [...new Set(blamed.values())].filter((id) => failuresOf(id).failed ?? failuresOf(id).retryAt)
      const dueAt = (id: string): number => Date.parse(failuresOf(id).retryAt ?? '')
      const own = blamed.get(thrown) as string
      const [id] = failuresOf(own).failed
        ? [own]
        : ids.filter((other) => dueAt(other)).toSorted((left, right) => dueAt(left) - dueAt(right))
      if (id === undefined) return undefined
      const { error = 'It is waiting.', failed } = failuresOf(id)
      const message = shorten(`In the step '${id}': ${error}`)
      return failed ? { type: 'permanent', message } : { type: 'waiting', message, retryAt: dueAt(id) }
    },
  }
}
