import type { Task } from '@keelson/causation'
import type { ObjectContext } from '@keelson/registry'
import { callHandler } from '../../invoke/task.ts'
import type { SyncContext } from '../../model/context.ts'
import type { Memory, TrackedObject, PendingResult } from '../../model/tracked-object.ts'
import type { Decision } from '../../sync/decide.ts'

/** Calls the handler, unless its concurrency key is at its limit. The slot is then woken when its turn has come. */
export async function callInTurn(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  { plan, contextOf }: Decision,
  task: Task,
): Promise<PendingResult | undefined> {
  const { concurrency, kind, id } = task.handler
  const object = contextOf(task.handler)
  if (!concurrency) runtime.limiter.withdraw(slot)
  const release = concurrency
    ? runtime.limiter.acquire(slot, keyOf(concurrency, object), concurrency.limit)
    : (): void => {}
  if (!release) return undefined
  const unsaved = await callHandler(runtime, slot, memory, { task, object, release, state: plan.state })
  if (kind === 'delete' && unsaved.outcome.type !== 'interrupted' && !memory.cleaned?.includes(id))
    memory.cleaned = [...(memory.cleaned ?? []), id]
  return unsaved
}

/** A spec that does not parse must not block the object's deletion. */
function keyOf(concurrency: NonNullable<Task['handler']['concurrency']>, object: ObjectContext): string {
  try {
    return concurrency.keyOf(object)
  } catch (error) {
    if (object.specProblem === undefined) throw error
    return 'unparsed:'
  }
}
