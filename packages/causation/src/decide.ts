// The planner's entry for a sync: records the calls that have ended, and then plans.

import type { State } from '@keelson/progress'
import { type EndedCall, type ObjectState, recordOutcome } from './outcome.ts'
import { absorbOwnPatch, type OwnPatch } from './own-writes.ts'
import type { Plan, PlanInput } from './plan-types.ts'
import { plan } from './plan.ts'

export interface Decided {
  readonly input: PlanInput
  readonly plan: Plan
  /** The state just after the outcomes were recorded. It tells whether a call that failed will be retried. */
  readonly afterOutcomes: State
  /** The plan's state may differ from the state that was given, and so needs storing. */
  readonly isChanged: boolean
}

/** `ended` are the calls whose outcomes are not stored yet, and `writes` the writes that were made for them. */
export function decide(input: PlanInput, ended: readonly EndedCall[], writes: readonly OwnPatch[]): Decided {
  let known: ObjectState = input
  for (const { task, outcome, moment, declared } of ended) known = recordOutcome(known, task, outcome, moment, declared)
  for (const write of writes) known = absorbOwnPatch(known, input, write)
  const planned = plan(known === input ? input : { ...input, state: known.state, volatile: known.volatile })
  return {
    input,
    plan: planned,
    afterOutcomes: known.state,
    isChanged: ended.length > 0 || planned.state !== known.state,
  }
}
