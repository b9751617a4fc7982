// One pass over one object: plan, store what the plan asks for, call one handler, and round again.

import { absorbOwnPatch, plan, recordOutcome } from '@keelson/causation'
import { backoffDelay, KeelsonError } from '@keelson/contracts'
import type { State } from '@keelson/progress'
import type { ChangeHandler } from '@keelson/registry'
import { saveBookkeeping } from './bookkeeping.ts'
import { callHandler } from './call.ts'
import { parseSpec, stateOf } from './inputs.ts'
import { reportOutcome, reportProblem } from './report.ts'
import { deliverResult } from './result.ts'
import { bodyIn, loggerFor, type Memory, type Runtime, type Slot, type Unsaved } from './subject.ts'
import { conflictCounter } from './write.ts'

const BACKOFF = { initial: 200, max: 30_000 }

/** Never rejects. Resolves to the time at which the object needs its next pass, if it does. */
export async function runPass(runtime: Runtime, slot: Slot): Promise<number | undefined> {
  const body = bodyIn(slot)
  if (!body) return (slot.memory = undefined)
  if (slot.memory?.uid !== body.metadata.uid) slot.memory = { uid: body.metadata.uid, failures: 0 }
  const { memory } = slot
  // Our own writes wake the object too.
  if (memory.settledOn === body) return undefined
  memory.settledOn = undefined
  try {
    const wakeAt = await advance(runtime, slot, memory)
    memory.failures = 0
    return wakeAt
  } catch (error) {
    reportProblem(runtime, slot, memory, error)
    return runtime.clock.now() + backoffDelay(BACKOFF, ++memory.failures, Math.random())
  }
}

async function advance(runtime: Runtime, slot: Slot, memory: Memory): Promise<number | undefined> {
  const { kind } = slot
  const called = new Set<ChangeHandler>()
  const onConflict = conflictCounter()

  for (let known = bodyIn(slot, memory.uid); known; known = bodyIn(slot, memory.uid)) {
    const { unsaved } = memory
    const body = unsaved ? await deliverResult(runtime, slot, unsaved, known) : known
    if (!body) {
      onConflict()
      continue
    }
    const recalled = unsaved ? { state: stateAfter(runtime, slot, unsaved) } : stateOf(kind, memory, body)
    if (recalled instanceof KeelsonError) {
      reportProblem(runtime, slot, memory, recalled)
      return undefined
    }
    const { state, wasRolledBack } = recalled
    const spec = await parseSpec(kind, body)
    const now = runtime.clock.now()
    const decided = plan({
      body,
      state,
      now,
      operator: runtime.name,
      handlers: kind.handlers,
      specProblem: spec.problem,
    })

    const newState = unsaved || wasRolledBack || decided.state !== state ? decided.state : undefined
    const saved = await saveBookkeeping(runtime, slot, body, newState, decided.finalizer)
    if (saved === 'conflict') {
      onConflict()
      continue
    }
    if (unsaved) reportOutcome(runtime, slot, unsaved, state)
    memory.unsaved = undefined
    if (wasRolledBack)
      loggerFor(runtime, slot).warn('Another writer removed or rolled back our state, so it was put back.')
    // A handler is always called on the body that the last write left.
    if (saved !== 'unchanged' || unsaved) continue

    if (spec.problem === undefined) memory.problem = undefined
    else reportProblem(runtime, slot, memory, `The spec does not fit its schema, so edit it: ${spec.problem}`)
    if (runtime.stopping.aborted || memory.call) return undefined

    // Each handler gets one call a pass, so that an object under constant edits gives up its worker.
    const task = decided.tasks.find(({ handler }) => !called.has(handler))
    if (!task) {
      if (decided.tasks.length > 0) return now
      if (decided.wakeAt === undefined) memory.settledOn = body
      return decided.wakeAt
    }
    if (bodyIn(slot) !== body) continue
    called.add(task.handler)
    memory.unsaved = await callHandler(runtime, slot, memory, {
      task,
      state,
      spec: spec.bySchema.get(task.handler.typed),
    })
  }
  memory.unsaved = undefined
  return undefined
}

function stateAfter({ name }: Runtime, { kind }: Slot, { state, task, outcome, moment, writes }: Unsaved): State {
  const scene = { operator: name, handlers: kind.handlers }
  return writes.reduce(
    (result, patch) => absorbOwnPatch(result, scene, patch),
    recordOutcome(state, task, outcome, moment),
  )
}
