import { absorbOwnPatch, type FinalizerAction, finalizerOf, type OwnPatch } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import { hasFinalizer, type JsonObject, splitPatch, withFinalizer } from '@keelson/patch'
import { type State, writeState } from '@keelson/progress'
import { type Body, type SyncContext, handledObjectOf } from '../model/context.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { guardedWrite, hasStatusSubresource } from './guarded-write.ts'

function textFor({ digestKey }: SyncContext, { kind }: TrackedObject, body: Body, state: State): string | undefined {
  return writeState(state, kind.storage.capacity(body), digestKey)
}

export function statePatchFor(runtime: SyncContext, slot: TrackedObject, body: Body, state: State): JsonObject {
  return slot.kind.storage.patchFor(textFor(runtime, slot, body, state), body)
}

/**
 * Stores a new state, if there is one, and adds or removes the finalizer. That is one write, unless the state lives
 * behind `/status`. It then goes first, since removing the finalizer can end the object.
 */
export async function saveBookkeeping(
  runtime: SyncContext,
  slot: TrackedObject,
  body: Body,
  state: State | undefined,
  action: FinalizerAction,
): Promise<OwnPatch | 'unchanged' | 'conflict'> {
  const { storage } = slot.kind
  const finalizer = finalizerOf(runtime.name)
  const finalizers = finalizersAfter(runtime, body, action)
  // A write that ends the object needs no state, and must not fail for want of room for one.
  const isLast = body.metadata.deletionTimestamp !== undefined && finalizers?.length === 0
  const stored = storage.read(body)
  let text = stored
  try {
    if (state && !isLast) text = textFor(runtime, slot, body, state)
  } catch (error) {
    if (!body.metadata.deletionTimestamp || !slot.memory) throw error
    // Neither may want of room hold up the cleanup, whose progress is then kept in memory.
    slot.memory.known = { text: stored ?? '', state }
  }
  if (text === stored && !finalizers) {
    const { memory } = slot
    // It may have gone along with a handler's status, and must be known in case someone rolls it back.
    if (text !== undefined && memory?.uid === body.metadata.uid && memory.known?.text !== text) memory.known = { text }
    return 'unchanged'
  }

  const statePatch = text === stored ? {} : storage.patchFor(text, body)
  const patch = finalizers
    ? { ...statePatch, metadata: { ...(statePatch.metadata as JsonObject | undefined), finalizers } }
    : statePatch
  const parts = splitPatch(patch, { statusSubresource: 'status' in patch && (await hasStatusSubresource(slot)) })
  let after: Body | undefined = body
  for (const part of ['status', 'object'] as const) {
    if (!parts[part]) continue
    after = await guardedWrite(runtime, slot, after, parts[part], { part })
    if (!after) return 'conflict'
    // Carrying on would repeat the handlers, or this write, without end.
    if (storage.read(after) !== text)
      throw new KeelsonError(`The server did not keep the change to ${storage.location}. ${storage.advice}`)
  }
  const former = runtime.migrate?.finalizer
  const isKept = (name: string): boolean =>
    hasFinalizer(after.metadata.finalizers, name) === hasFinalizer(finalizers, name)
  const undone = finalizers && [finalizer, former ?? finalizer].find((name) => !isKept(name))
  if (undone)
    throw new KeelsonError(
      `The server did not keep the change to the finalizer ${undone}. Look for a mutating webhook or policy that undoes it.`,
    )

  const write = { writer: undefined, before: body, after }
  const { memory } = slot
  if (state && memory?.uid === body.metadata.uid) {
    // Admission may stamp every write. That is no edit, and storing that it is none would only be stamped again.
    const absorbed = absorbOwnPatch(
      { state, volatile: memory.volatile },
      handledObjectOf(runtime, slot.kind, body),
      write,
    )
    memory.volatile = absorbed.volatile
    memory.known =
      text === undefined ? undefined : { text, state: absorbed.state === state ? undefined : absorbed.state }
  }
  return write
}

/** A predecessor's finalizer goes in the write that brings ours, so the object is never without one. */
function finalizersAfter(
  { name, migrate }: SyncContext,
  { metadata }: Body,
  action: FinalizerAction,
): string[] | undefined {
  if (action === 'keep') return undefined
  const own = finalizerOf(name)
  const others = (metadata.finalizers ?? []).filter(
    (finalizer) => finalizer !== own && finalizer !== migrate?.finalizer,
  )
  return action === 'add' ? withFinalizer(others, own) : others
}
