// Gathers the planner's input, and calls it. Nothing is written here.

import {
  decide,
  type Decided,
  hasSignsOfKopf,
  type OwnPatch,
  type PlanInput,
  shorten,
  takesForNew,
  TOO_LARGE,
} from '@keelson/causation'
import { KeelsonError, sizeOf, type SpecResult } from '@keelson/contracts'
import { type Handler, type ObjectContext, watchesChanges } from '@keelson/registry'
import { objectContext, parseSpec } from '../invoke/object-context.ts'
import type { OperatorConfig } from '../model/context.ts'
import type { ObjectInstance } from '../model/object-instance.ts'
import type { CallRecord } from '../model/pending-result.ts'
import type { Body } from '../model/served-kind.ts'
import type { LoadedState, Loading } from '../model/state-loading.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { ownTurn } from '../queue/own-turn.ts'

export interface Decision extends Decided, Omit<LoadedState, 'state'> {
  /** The calls whose outcomes the plan's state records. */
  readonly ended: readonly CallRecord[]
  /** The plan creates an object that Kopf has handled, because the operator lacks `fromKopf`. */
  readonly repeatsKopf: boolean
}

export interface DecisionOptions extends Pick<PlanInput, 'isGone'> {
  /** Decides as if this write of the pending result had been made already. */
  readonly expectedWrite?: OwnPatch
  /** Set once the object has been read in the API version that its state was written for. */
  readonly former?: Pick<PlanInput, 'formerBody'>
}

/** An object with more values than this takes long enough to plan that it must not follow another without a break. */
const LARGE = 5000

/** Returns an error if the stored state cannot be used. Rejects if the planner throws. */
export async function decideFor(
  config: Loading & Pick<OperatorConfig, 'clock'>,
  object: TrackedObject,
  instance: ObjectInstance,
  body: Body,
  options: DecisionOptions = {},
): Promise<Decision | KeelsonError> {
  const { kind } = object
  const { uid, memo, state: store, calls, fights, followed } = instance
  const { expectedWrite, isGone, former } = options
  const size = sizeOf(body)
  if (size.values > LARGE) await ownTurn()
  const tooLarge = size.problem === undefined ? undefined : { problem: `${TOO_LARGE} ${size.problem}` }
  const specs: SpecResult[] = []
  for (const schema of kind.schemas) {
    const parsed = tooLarge ?? parseSpec(schema, body)
    specs.push(parsed instanceof Promise ? await parsed : parsed)
  }
  const { problem } = tooLarge ?? specs.find((result) => result.problem !== undefined) ?? {}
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
  const { apiVersion } = loaded.state.object
  if (apiVersion !== body.apiVersion && !former && kind.handlers.some(watchesChanges)) {
    const formerBody = await kind.findAs(apiVersion, body)
    return decideFor(config, object, instance, body, { ...options, former: { formerBody } })
  }
  const writes = pending?.writes ?? []
  const input: PlanInput = {
    operator: config.name,
    digestKey: config.digestKey,
    handlers: kind.handlers,
    body,
    formerBody: former?.formerBody,
    state: loaded.state,
    volatile: store.volatile,
    contextOf,
    specProblem: problem === undefined ? undefined : shorten(problem),
    now: config.clock.now(),
    fromReal: config.clock.fromReal,
    daemons: object.daemons.runningFor(uid),
    lingering: object.daemons.lingeringFor(uid),
    triggers: object.triggers,
    isOrphaning: object.isOrphaning(uid),
    isGone,
    hadFinalizer: store.hadFinalizer,
    isFollowing: (handler, id) => followed.isFollowing(handler, id),
    keepsReady: kind.conditions.keepsReady,
    fightShownBy: (handler) => fights.shownBy(handler),
    fightsDueAt: fights.nextDueAt,
    stuck: calls.active?.task.handler,
    formerFinalizer:
      store.hasSwappedFinalizer && !body.metadata.deletionTimestamp ? undefined : config.migrate?.finalizer,
  }
  const { plan, afterOutcomes, isChanged } = decide(input, ended, expectedWrite ? [...writes, expectedWrite] : writes)
  const isTakenForNew = loaded.unknown !== undefined && takesForNew(input, plan)
  if (isTakenForNew && loaded.unknown?.doubt)
    return new KeelsonError(`The object is held, because it may have been created already. ${loaded.unknown.doubt}.`)
  const repeatsKopf = isTakenForNew && !config.migrate && hasSignsOfKopf(body)
  const source = plan.isHandled ? loaded.source : undefined
  const { wasRolledBack, signed, backup } = loaded
  return { input, plan, afterOutcomes, isChanged, ended, source, wasRolledBack, signed, backup, repeatsKopf }
}
