// Writes the status and the conditions of level-triggered handlers. Repeating a write after a conflict or a lost reply
// is harmless.

import {
  conditionKeysOf,
  conditionPatch,
  conditionsAfterCall,
  conditionsAtNextGeneration,
  conditionsIn,
  droppedConditionTypes,
  generationSeen,
  isConditionUndone,
  isNewGeneration,
  observedBy,
  ownedConditionTypes,
  refusedConditionMembers,
  removalsIn,
  shownFor,
  shownSummary,
  statusToApply,
  SUMMARY_TYPES,
  undoneInStatus,
  type UndoneStatus,
  unkeptConditionMembers,
  withSummary,
  yielding,
} from '@keelson/causation'
import { fieldManagerOf, messageOf } from '@keelson/contracts'
import type { ConditionUpdate, Json, JsonObject } from '@keelson/patch'
import { emptiedBy, type Ownership, ownershipAt, ownershipOf } from '@keelson/patch/internal'
import type { Writing } from '../model/context.ts'
import type { ObjectInstance } from '../model/object-instance.ts'
import type { PendingResult } from '../model/pending-result.ts'
import type { Body, ObjectKey } from '../model/served-kind.ts'
import { reportDroppedFields } from '../report/outcomes.ts'
import { redacted } from '../report/redaction.ts'
import { withObserved } from './conditions.ts'
import { guardedWrite, hasStatusSubresource, isRefusal } from './guarded-write.ts'
import { refereeOfFields } from './referee.ts'

/** What to write after a call, once the fields that are being fought over have been left out. */
interface Wanted {
  readonly status: JsonObject | undefined
  readonly conditionsAt: (generation: number | undefined, body: Body) => ConditionUpdate[]
}

/**
 * Writes what a level-triggered handler has returned, or else its failure. `summary` is what the object's summary becomes
 * with this result, if that is known. Returns the body as it then is.
 */
export async function writeStatus(
  context: Writing,
  key: ObjectKey,
  instance: ObjectInstance,
  result: PendingResult,
  start: Body,
  summary?: readonly ConditionUpdate[],
): Promise<Body | 'conflict'> {
  const { task, outcome, declared } = result
  const { handler } = task
  if (outcome.type === 'interrupted' || outcome.type === 'requeue' || start.metadata.deletionTimestamp) return start
  const subresource = (await hasStatusSubresource(key)) ? 'status' : undefined
  // A renamed handler keeps its old field manager, which owns what it declared before.
  const managers = [handler.id, ...handler.formerly].map((id) => fieldManagerOf(`${context.name}/${id}`))
  const fieldManager = managers.find((name) => ownershipOf(start, name, subresource).ours) ?? (managers[0] as string)
  key.kind.conditions.noteTypes(ownedConditionTypes(task, declared))

  const referee = refereeOfFields(context, key, instance, handler, { body: start, fieldManager })
  const yieldedFields: UndoneStatus[] = []
  for (const field of undoneInStatus(task, declared?.status ?? {}, referee.isKnown))
    if (!(await referee.allows(field))) yieldedFields.push(field)
  const fight = instance.fights.shownBy(handler)
  const { keepsReady } = key.kind.conditions
  const all: Wanted['conditionsAt'] = (generation, body) => {
    const own = conditionsAfterCall(result, body, generation, fight)
    // If the server refuses the status, the call has failed after all, and the summary no longer holds.
    const isValid = summary && result.outcome === outcome
    return keepsReady ? withSummary(own, isValid ? summary : shownSummary(body)) : own
  }
  const yieldedTypes: string[] = []
  for (const update of all(undefined, start)) {
    const isUndone =
      !(keepsReady && SUMMARY_TYPES.includes(update.type)) && isConditionUndone(task, update, referee.isKnown)
    if (isUndone && !(await referee.allows({ keys: conditionKeysOf(update), isAddition: false })))
      yieldedTypes.push(update.type)
  }

  const after = await send(
    context,
    key,
    result,
    start,
    { part: subresource, fieldManager },
    {
      status: declared?.status && yielding(declared.status, start, yieldedFields),
      conditionsAt: (generation, body) =>
        all(generation, body).flatMap((update) =>
          yieldedTypes.includes(update.type) ? (shownFor(body, update.type) ?? []) : update,
        ),
    },
  )
  if (after === 'conflict') return after
  referee.noteWritten()
  if (summary && result.outcome === outcome) instance.fights.noteWritten(summary)
  // A fight that has ended during the write still needs one more call, which takes it out of the condition.
  instance.fights.schedule(handler, (instance.fights.shownBy(handler) ?? fight)?.until)
  return after
}

async function send(
  context: Writing,
  key: ObjectKey,
  result: PendingResult,
  start: Body,
  target: { readonly part: 'status' | undefined; readonly fieldManager: string },
  { status, conditionsAt }: Wanted,
): Promise<Body | 'conflict'> {
  const { task, declared } = result
  const facts = key.kind.conditions
  const writing = { now: new Date(context.clock.now()), dropped: facts.dropped, trustsShown: !isNewGeneration(task) }
  const observedIn = (updates: readonly ConditionUpdate[]): JsonObject | undefined =>
    facts.keepsReady ? observedBy(updates) : undefined
  let body = start

  /** Returns false after a conflict. */
  async function write(patch: JsonObject | undefined, isApply = false): Promise<boolean> {
    if (!patch) return true
    const after = await guardedWrite(context, key, body, { status: patch }, { ...target, isApply })
    if (after === 'conflict') return false
    result.noteWrite(body, after)
    body = after
    facts.noteDropped(unkeptConditionMembers(patch, after))
    return true
  }

  /** Calls `change` with the call's conditions, at the generation that the object will have after the write. */
  function withConditions(
    change: (updates: readonly ConditionUpdate[]) => JsonObject | undefined,
  ): JsonObject | undefined {
    const seen = generationSeen(task, result.writes)
    const needed = change(conditionsAt(seen, body))
    if (!needed || target.part) return needed
    return change(
      conditionsAtNextGeneration({ handlers: key.kind.handlers, body }, seen, (at) => conditionsAt(at, body)),
    )
  }

  function rejectIfRefused(error: unknown, what: string): void {
    if (!isRefusal(error)) throw error
    result.reject(redacted(context, `The server rejects its ${what}. ${messageOf(error)}`, body))
  }

  while (status && declared) {
    const removed = droppedConditionTypes(task, declared).filter(
      (type) => !(facts.keepsReady && SUMMARY_TYPES.includes(type)),
    )
    const ownership = (): Ownership => ownershipAt(ownershipOf(body, target.fieldManager, target.part), 'f:status')
    const toApply = (): JsonObject | undefined =>
      withConditions((updates) =>
        statusToApply(body, ownership(), { status: { ...status, ...observedIn(updates) }, updates, removed }, writing),
      )
    try {
      if (!(await write(removalsIn(status, body.status as Json | undefined)))) return 'conflict'
      const wanted = toApply()
      if (!wanted) return body
      return (await write(emptiedBy(wanted, ownership()))) && (await write(toApply(), true)) ? body : 'conflict'
    } catch (error) {
      // An apply is refused as a whole if the schema lacks a member of a condition. It is then sent again without that.
      if (facts.noteDropped(refusedConditionMembers(messageOf(error)))) continue
      rejectIfRefused(error, 'status')
      break
    }
  }
  // The condition alone goes as a merge patch, because an apply would remove the status that the handler declared before.
  try {
    const patch = withConditions((updates) =>
      withObserved(body, conditionPatch(body, updates, writing), observedIn(updates)),
    )
    if (!(await write(patch))) return 'conflict'
    if (patch && !conditionsIn(body)) reportDroppedFields(context, key, task.handler, [['status', 'conditions']])
  } catch (error) {
    rejectIfRefused(error, 'condition')
  }
  return body
}
