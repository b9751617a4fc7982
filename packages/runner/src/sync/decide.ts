// Gathers what a plan needs, and makes it. Nothing is written or called here.

import { absorbOwnPatch, plan, type Plan, recordOutcome, shorten, type ObjectState } from '@keelson/causation'
import { KeelsonError, type SpecResult } from '@keelson/contracts'
import type { State } from '@keelson/progress'
import type { Handler, ObjectContext } from '@keelson/registry'
import { objectContext, parseSpec } from '../invoke/context.ts'
import { type Body, type OperatorConfig, handledObjectOf } from '../model/context.ts'
import { type Recalled, stateOf } from '../model/state-store.ts'
import type { EndedCall, Memory, TrackedObject, PendingResult } from '../model/tracked-object.ts'

export interface Decision extends Omit<Recalled, 'state'> {
  readonly body: Body
  readonly plan: Plan
  /** The plan's state, if it may differ from what is stored. */
  readonly toStore: State | undefined
  /** The calls whose outcomes are in it, and the state just after them. */
  readonly ended: readonly EndedCall[]
  readonly outcomes: State
  readonly specProblem: string | undefined
  readonly contextOf: (handler: Handler) => ObjectContext
}

export async function decide(
  runtime: OperatorConfig,
  slot: Pick<TrackedObject, 'kind' | 'daemons' | 'stirs' | 'orphaning'>,
  memory: Memory,
  body: Body,
  unsaved: PendingResult | undefined,
): Promise<Decision | KeelsonError> {
  const { kind } = slot
  const specs: SpecResult[] = []
  for (const schema of kind.schemas) {
    const parsed = parseSpec(schema, body)
    specs.push(parsed instanceof Promise ? await parsed : parsed)
  }
  const problem = specs.find((result) => result.problem !== undefined)?.problem
  const specProblem = problem === undefined ? undefined : shorten(problem)
  // One for each schema, and the first for handlers with none.
  const contexts: ObjectContext[] = []
  const contextOf = ({ typed }: Handler): ObjectContext => {
    const at = typed ? kind.schemas.indexOf(typed) : -1
    return (contexts[at + 1] ??= objectContext(kind, body, at < 0 ? undefined : specs[at], memory.memo))
  }

  // From here on nothing waits, so each daemon is seen as either running or ended.
  const recalled: Recalled | KeelsonError = unsaved ? { state: unsaved.state } : stateOf(runtime, kind, memory, body)
  if (recalled instanceof KeelsonError) return recalled
  const scene = handledObjectOf(runtime, kind, body)
  const ended = unsaved ? [unsaved, ...memory.endedDaemons] : memory.endedDaemons.slice()
  let standing: ObjectState = { state: recalled.state, volatile: memory.volatile }
  for (const { task, outcome, moment } of ended) standing = recordOutcome(standing, task, outcome, moment)
  for (const write of unsaved?.writes ?? []) standing = absorbOwnPatch(standing, scene, write)

  const decided = plan({
    operator: scene.operator,
    digestKey: scene.digestKey,
    handlers: scene.handlers,
    body,
    state: standing.state,
    volatile: standing.volatile,
    contextOf,
    specProblem,
    now: runtime.clock.now(),
    daemons: slot.daemons.filter(({ uid, isAbandoned }) => uid === memory.uid && !isAbandoned),
    triggers: slot.stirs,
    isOrphaning: slot.orphaning === memory.uid,
    stuck: memory.call?.task.handler,
    formerFinalizer: memory.hasSwapped && !body.metadata.deletionTimestamp ? undefined : runtime.migrate?.finalizer,
  })
  const source = decided.isHandled ? recalled.source : undefined
  const { wasRolledBack } = recalled
  const isNew = ended.length > 0 || wasRolledBack || source !== undefined || decided.state !== standing.state
  return {
    body,
    plan: decided,
    toStore: isNew ? decided.state : undefined,
    ended,
    outcomes: standing.state,
    source,
    wasRolledBack,
    specProblem,
    contextOf,
  }
}
