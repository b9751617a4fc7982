// Optional delete handlers, for an object that no finalizer held. Each gets one call, and nothing can be stored.

import { KeelsonError } from '@keelson/contracts'
import { callInTurn } from '../handlers/task/call.ts'
import { type Body, isOver, loggerFor, type SyncContext } from '../model/context.ts'
import type { Memory, TrackedObject } from '../model/tracked-object.ts'
import { countCall, reportProblem, traceOf } from '../report/outcomes.ts'
import { decide } from './decide.ts'

/** False if a cleanup has to wait. A successor of the same name must then wait too. */
export async function seeOffDeparted(runtime: SyncContext, slot: TrackedObject): Promise<boolean> {
  for (const { body, memory, wasDeleted } of slot.departed) {
    const isBusy = memory.call ?? slot.daemons.some(({ uid, isAbandoned }) => uid === memory.uid && !isAbandoned)
    if (wasDeleted === undefined || (wasDeleted && isBusy)) return false
    try {
      if (wasDeleted && !(await seeOff(runtime, slot, memory, body))) return false
    } catch (error) {
      reportProblem(runtime, slot, memory, error)
    }
    slot.departed = slot.departed.slice(1)
  }
  return true
}

async function seeOff(runtime: SyncContext, slot: TrackedObject, memory: Memory, last: Body): Promise<boolean> {
  const { deletionTimestamp = new Date(runtime.clock.now()).toISOString() } = last.metadata
  const body = { ...last, metadata: { ...last.metadata, deletionTimestamp, finalizers: undefined } }
  const decision = await decide(runtime, { ...slot, daemons: [] }, memory, body, undefined)
  if (decision instanceof KeelsonError) throw decision
  for (const task of decision.plan.tasks) {
    const { kind, id } = task.handler
    if (kind !== 'delete' || memory.cleaned?.includes(id) || isOver(runtime)) continue
    const call = await callInTurn(runtime, slot, memory, decision, task)
    if (!call) return false
    memory.cleaned = [...(memory.cleaned ?? []), id]
    const logger = loggerFor(runtime, slot, task.handler)
    const { outcome, thrown, duration } = call
    countCall(runtime, slot, task.handler, outcome, duration)
    if (outcome.type === 'success') logger.info('The delete handler succeeded.')
    else
      logger.error(
        `The delete handler did not finish, and the object has gone: ${'message' in outcome ? outcome.message : outcome.type}`,
        traceOf(thrown, body),
      )
  }
  return true
}
