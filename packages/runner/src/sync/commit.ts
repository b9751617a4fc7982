import { hasFinalizer } from '@keelson/patch'
import { hasFailures } from '@keelson/progress'
import { loggerFor, type SyncContext } from '../model/context.ts'
import type { Memory, TrackedObject } from '../model/tracked-object.ts'
import { reportOutcome, reportSkippedCleanup } from '../report/outcomes.ts'
import { sweepLeftovers } from '../write/leftovers.ts'
import { saveBookkeeping } from '../write/state.ts'
import type { Decision } from './decide.ts'

/** Stores what the decision asks for. Only then do its outcomes count as saved. */
export async function commit(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  decision: Decision,
): Promise<'unchanged' | 'changed' | 'conflict'> {
  const { body, plan, ended } = decision
  memory.volatile = plan.volatile
  const isIdle = decision.toStore === undefined && plan.finalizer === 'keep'
  const saved = isIdle ? 'unchanged' : await saveBookkeeping(runtime, slot, body, decision.toStore, plan.finalizer)
  if (saved === 'conflict') return saved

  for (const call of ended) reportOutcome(runtime, slot, call, decision.outcomes)
  memory.endedDaemons.splice(0, ended.length - (memory.unsaved ? 1 : 0))
  memory.unsaved = undefined
  if (runtime.meter) memory.isFailing = hasFailures(plan.state)
  const former = runtime.migrate?.finalizer
  if (former && plan.finalizer !== 'keep' && hasFinalizer(body.metadata.finalizers, former)) memory.hasSwapped = true
  if (decision.wasRolledBack)
    loggerFor(runtime, slot).warn('Another writer removed or rolled back our state, so it was put back.')
  if (decision.source && saved !== 'unchanged')
    loggerFor(runtime, slot).info(`Took over the state from ${decision.source}.`)
  if (plan.cleanupSkipped) reportSkippedCleanup(runtime, slot, body, plan.cleanupSkipped)
  // After an outcome that needed no write, the plan still holds.
  if (saved !== 'unchanged') return 'changed'
  const mayHaveLeftovers =
    runtime.migrate !== undefined || slot.kind.formerStorages.some((old) => old.read(body) !== undefined)
  return plan.isHandled && mayHaveLeftovers ? sweepLeftovers(runtime, slot, memory, body) : 'unchanged'
}
