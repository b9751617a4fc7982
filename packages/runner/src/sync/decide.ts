// Gathers the planner's input, and calls it. Nothing is written here.

import { decide, type Decided, type OwnPatch, type PlanInput, shorten } from '@keelson/causation'
import { KeelsonError, type SpecResult } from '@keelson/contracts'
import type { Handler, ObjectContext } from '@keelson/registry'
import { objectContext, parseSpec } from '../invoke/object-context.ts'
import type { OperatorConfig } from '../model/context.ts'
import type { ObjectInstance } from '../model/object-instance.ts'
import type { CallRecord } from '../model/pending-result.ts'
import type { Body } from '../model/served-kind.ts'
import type { LoadedState, Loading } from '../model/state-store.ts'
import type { TrackedObject } from '../model/tracked-object.ts'

export interface Decision extends Decided, Omit<LoadedState, 'state'> {
  /** The calls whose outcomes the plan's state records. */
  readonly ended: readonly CallRecord[]
}

export interface DecisionOptions extends Pick<PlanInput, 'isGone'> {
  /** Decides as if this write of the pending result had been made already. */
  readonly expectedWrite?: OwnPatch
}

/** Returns an error if the stored state cannot be used. Rejects if the planner throws. */
export async function decideFor(
  config: Loading & Pick<OperatorConfig, 'clock'>,
  object: TrackedObject,
  { uid, memo, state: store, calls, fights }: ObjectInstance,
  body: Body,
  { expectedWrite, isGone }: DecisionOptions = {},
): Promise<Decision | KeelsonError> {
  const { kind } = object
  const specs: SpecResult[] = []
  for (const schema of kind.schemas) {
    const parsed = parseSpec(schema, body)
    specs.push(parsed instanceof Promise ? await parsed : parsed)
  }
  const problem = specs.find((result) => result.problem !== undefined)?.problem
  // Handlers with the same schema share a context. The first element is for handlers without a schema.
  const contexts: ObjectContext[] = []
  const contextOf = ({ typed }: Handler): ObjectContext => {
    const at = typed ? kind.schemas.indexOf(typed) : -1
    return (contexts[at + 1] ??= objectContext(kind, body, specs[at], memo))
  }

  // There is no `await` from here on, so each daemon is seen as either running or ended, and never as both or neither.
  const { pending, unstored: ended } = calls
  const loaded: LoadedState | KeelsonError = pending ? { state: pending.state } : store.load(config, kind, body)
  if (loaded instanceof KeelsonError) return loaded
  const writes = pending?.writes ?? []
  const input: PlanInput = {
    operator: config.name,
    digestKey: config.digestKey,
    handlers: kind.handlers,
    body,
    state: loaded.state,
    volatile: store.volatile,
    contextOf,
    specProblem: problem === undefined ? undefined : shorten(problem),
    now: config.clock.now(),
    daemons: object.daemons.runningFor(uid),
    lingering: object.daemons.lingeringFor(uid),
    triggers: object.triggers,
    isOrphaning: object.isOrphaning(uid),
    isGone,
    fightsDueAt: fights.nextDueAt,
    stuck: calls.active?.task.handler,
    formerFinalizer:
      store.hasSwappedFinalizer && !body.metadata.deletionTimestamp ? undefined : config.migrate?.finalizer,
  }
  const { plan, afterOutcomes, isChanged } = decide(input, ended, expectedWrite ? [...writes, expectedWrite] : writes)
  const source = plan.isHandled ? loaded.source : undefined
  return { input, plan, afterOutcomes, isChanged, ended, source, wasRolledBack: loaded.wasRolledBack }
}
