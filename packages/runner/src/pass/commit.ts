import { hasFinalizer } from '@keelson/patch'
import { hasFailures } from '@keelson/progress'
import { reportOutcome, reportSkippedCleanup } from '../calls/report.ts'
import { loggerFor, type Runtime } from '../runtime.ts'
import type { Memory, Slot } from '../slot.ts'
import { saveBookkeeping } from './bookkeeping.ts'
import type { Decision } from './decide.ts'
import { sweepLeftovers } from './leftovers.ts'

/** Stores what the decision asks for. Only then do its outcomes count as saved. */
export async function commit(
  runtime: Runtime,
  slot: Slot,
  memory: Memory,
  decision: Decision,
): Promise<'unchanged' | 'changed' | 'conflict'> {
  const { body, plan, ended } = decision
  memory.local = plan.local
  const saved = await saveBookkeeping(runtime, slot, body, decision.toStore, plan.finalizer)
  if (saved === 'conflict') return saved

  for (const call of ended) reportOutcome(runtime, slot, call, decision.outcomes)
  memory.endedDaemons.splice(0, ended.length - (memory.unsaved ? 1 : 0))
  memory.unsaved = undefined
  if (runtime.meter) memory.isFailing = hasFailures(plan.state)
  const former = runtime.migrate?.finalizer
  if (former && plan.finalizer !== 'keep' && hasFinalizer(body.metadata.finalizers, former)) memory.hasSwapped = true
  const logger = loggerFor(runtime, slot)
  if (decision.wasRolledBack) logger.warn('Another writer removed or rolled back our state, so it was put back.')
  if (decision.source && saved !== 'unchanged') logger.info(`Took over the state from ${decision.source}.`)
  if (plan.cleanupSkipped) reportSkippedCleanup(runtime, slot, body, plan.cleanupSkipped)
  if (saved !== 'unchanged' || ended.length > 0) return 'changed'
  return plan.isOurs ? sweepLeftovers(runtime, slot, memory, body) : 'unchanged'
}
