// One pass over one object: plan, store what the plan asks for, call one handler, and round again.

import { freshVolatile, nextTask, overridesOf } from '@keelson/causation'
import { backoffDelay, KeelsonError } from '@keelson/contracts'
import { isLevel, type PlannedHandler } from '@keelson/registry'
import { pruneSets } from '../handlers/children/prune.ts'
import { superviseDaemons } from '../handlers/daemon/start.ts'
import { callInTurn } from '../handlers/task/call.ts'
import { needsFreshBody } from '../handlers/task/checkpoint-writer.ts'
import { memoFor } from '../invoke/context.ts'
import { type Body, bodyIn, isOver, type SyncContext } from '../model/context.ts'
import type { Memory, TrackedObject } from '../model/tracked-object.ts'
import { reportProblem } from '../report/outcomes.ts'
import { conflictCounter, isCurrent } from '../write/guarded-write.ts'
import { deliverResult, type Rider } from '../write/patch.ts'
import { statePatchFor } from '../write/state.ts'
import { publish, publishInvalid } from '../write/status.ts'
import { commit } from './commit.ts'
import { decide, type Decision } from './decide.ts'
import { seeOffDeparted } from './tombstones.ts'

const BACKOFF = { initial: 200, max: 30_000 }

/** The time of the next pass, if one is needed; and whether the object waits in line for a concurrency key. */
interface Rest {
  readonly wakeAt?: number
  readonly isInLine?: boolean
}

export function freshMemory(runtime: SyncContext, slot: TrackedObject, uid: string): Memory {
  const volatile = freshVolatile(runtime.run, runtime.clock.now(), slot.wasListed)
  const memo = memoFor(runtime, slot.kind, uid)
  // Members that every object gets are set here, so that all share one shape.
  return {
    uid,
    volatile,
    memo,
    endedDaemons: [],
    failures: 0,
    unsaved: undefined,
    known: undefined,
    call: undefined,
    settledOn: undefined,
  }
}

/** Never rejects. Resolves to the time at which the object needs its next pass, if it does. */
export async function syncObject(runtime: SyncContext, slot: TrackedObject): Promise<number | undefined> {
  const isFree = slot.departed.length === 0 || (await seeOffDeparted(runtime, slot))
  const { wakeAt, isInLine }: Rest = isFree ? await attend(runtime, slot) : { isInLine: true }
  if (!isInLine) runtime.limiter.withdraw(slot)
  return wakeAt
}

export function isSettled(slot: TrackedObject): boolean {
  const settledOn = slot.memory?.settledOn
  return settledOn !== undefined && !slot.isStirred && slot.departed.length === 0 && settledOn === bodyIn(slot)
}

async function attend(runtime: SyncContext, slot: TrackedObject): Promise<Rest> {
  const body = bodyIn(slot)
  if (body && slot.memory?.uid !== body.metadata.uid) slot.memory = freshMemory(runtime, slot, body.metadata.uid)
  const { memory } = slot
  const isIdle = !memory || isSettled(slot)
  slot.isStirred = false
  if (isIdle) return {}
  memory.settledOn = undefined
  try {
    const rest = await advance(runtime, slot, memory)
    memory.failures = 0
    return rest
  } catch (error) {
    // The loss of the Lease has been logged, and the object is no longer ours to report on.
    if (!runtime.fence.closed.aborted) reportProblem(runtime, slot, memory, error)
    return { wakeAt: runtime.clock.now() + backoffDelay(BACKOFF, ++memory.failures, Math.random()) }
  }
}

async function advance(runtime: SyncContext, slot: TrackedObject, memory: Memory): Promise<Rest> {
  const round = { called: memory.round ?? new Set<PlannedHandler>(), hasCalled: false }
  memory.round &&= undefined
  const onConflict = conflictCounter()

  for (let known; (known = bodyIn(slot, memory.uid) ?? (await outsideSelector(slot, memory)));) {
    const { unsaved } = memory
    const patched = unsaved?.patch
      ? await deliverResult(runtime, slot, unsaved, known, riderFor(runtime, slot, memory))
      : known
    const body =
      unsaved && patched && isLevel(unsaved.handler) ? await publish(runtime, slot, unsaved, patched) : patched
    const decision = body && (await decide(runtime, slot, memory, body, unsaved))
    if (decision instanceof KeelsonError) {
      reportProblem(runtime, slot, memory, decision)
      return {}
    }
    const saved = decision && (await commit(runtime, slot, memory, decision))
    if (!decision || saved === 'conflict') onConflict()
    // A handler is always called on the body that the last write left.
    if (!decision || saved !== 'unchanged' || bodyIn(slot) !== body) continue

    reportStandingProblems(runtime, slot, memory, decision)
    if (decision.specProblem !== undefined && !isOver(runtime))
      await publishInvalid(runtime, slot, decision.plan.blocked, body, decision.specProblem)
    if (isOver(runtime)) return {}
    superviseDaemons(runtime, slot, memory, decision)
    const wakeAt = decision.plan.requeueAt
    if (memory.call) return { wakeAt }
    const task = nextTask(runtime.lifecycle, decision.plan, round)
    if (task === 'later') memory.round = round.called
    if (typeof task === 'string') runtime.wake(slot)
    if (task === undefined && decision.plan.prune.length > 0 && (await pruneSets(runtime, slot, decision))) continue
    if (task === undefined && wakeAt === undefined) memory.settledOn = body
    if (typeof task !== 'object') return { wakeAt }

    const notBefore = task.handler.kind === 'delete' ? (memory.restarts?.notBefore ?? 0) : 0
    if (notBefore > runtime.clock.now()) return { wakeAt: notBefore }
    if (
      needsFreshBody(task) &&
      !((await isCurrent(runtime, slot, body)) && bodyIn(slot) === body && !isOver(runtime))
    ) {
      onConflict()
      continue
    }
    round.called.add(task.handler)
    round.hasCalled = true
    memory.unsaved = await callInTurn(runtime, slot, memory, decision, task)
    if (!memory.unsaved) return { wakeAt, isInLine: true }
  }
  memory.unsaved = undefined
  // A stuck call must still be known if the object comes back into the selector.
  if (!memory.call) slot.memory = undefined
  return {}
}

/** An object can leave the watch's selector during a call, even by that call's own patch. Its outcome is still stored. */
async function outsideSelector({ kind, name, namespace }: TrackedObject, memory: Memory): Promise<Body | undefined> {
  const live = kind.isSelected && memory.unsaved ? await kind.api.find(name, { namespace }) : undefined
  return live?.metadata.uid === memory.uid ? live : undefined
}

/** With the state in the status, the write of a handler's status can carry its success too. */
function riderFor(runtime: SyncContext, slot: TrackedObject, memory: Memory): Rider {
  return async (write) => {
    const { unsaved } = memory
    if (!unsaved || isLevel(unsaved.handler) || !slot.kind.storage.patchFor('', write.after).status) return undefined
    try {
      const decision = await decide(runtime, slot, memory, write.after, {
        ...unsaved,
        writes: [...unsaved.writes, write],
      })
      return decision instanceof KeelsonError
        ? undefined
        : statePatchFor(runtime, slot, write.after, decision.plan.state)
    } catch {
      // The pass meets the same problem next, and reports it.
      return undefined
    }
  }
}

function reportStandingProblems(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  { body, plan, specProblem }: Decision,
): void {
  const { unclear } = overridesOf(body, runtime.name)
  if (specProblem !== undefined && plan.isHandled)
    reportProblem(runtime, slot, memory, `The spec does not fit its schema, so edit it: ${specProblem}`)
  else if (unclear)
    reportProblem(runtime, slot, memory, `The annotation ${unclear} has no effect. Set it to "true" or "false".`)
  // While syncs are failing, the problem may lie further on in this one too.
  else if (memory.failures === 0) memory.problem &&= undefined
}
