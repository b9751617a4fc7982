import { absorbOwnPatch, finalizerOf, type OwnPatch, type Plan } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import { hasFinalizer, type JsonObject, withFinalizer, withoutFinalizer } from '@keelson/patch'
import { type State, writeState } from '@keelson/progress'
import type { Body, Runtime, Slot } from './subject.ts'
import { guardedWrite } from './write.ts'

/** Stores a new state, if there is one, and adds or removes the finalizer: both in one write. */
export async function saveBookkeeping(
  runtime: Runtime,
  slot: Slot,
  body: Body,
  state: State | undefined,
  action: Plan['finalizer'],
): Promise<OwnPatch | 'unchanged' | 'conflict'> {
  const { storage } = slot.kind
  const finalizer = finalizerOf(runtime.name)
  const finalizers =
    action === 'keep'
      ? undefined
      : (action === 'add' ? withFinalizer : withoutFinalizer)(body.metadata.finalizers, finalizer)
  // A write that ends the object needs no state, and must not fail for want of room for one.
  const isLast = body.metadata.deletionTimestamp !== undefined && finalizers?.length === 0
  const stored = storage.read(body)
  const text = state && !isLast ? writeState(state, storage.capacity(body)) : stored
  if (text === stored && !finalizers) return 'unchanged'

  const statePatch = text === stored ? {} : storage.patchFor(text)
  const metadata = { ...(statePatch.metadata as JsonObject | undefined), ...(finalizers && { finalizers }) }
  const after = await guardedWrite(runtime, slot, body, { ...statePatch, metadata })
  if (!after) return 'conflict'
  // Carrying on would repeat the handlers, or this write, without end.
  const isFinalizerKept = action === 'keep' || hasFinalizer(after.metadata.finalizers, finalizer) === (action === 'add')
  if (storage.read(after) !== text || !isFinalizerKept) {
    throw new KeelsonError(
      `The server did not keep the change to ${isFinalizerKept ? storage.location : `the finalizer ${finalizer}`}. ` +
        'Look for a mutating webhook or policy that undoes it.',
    )
  }
  const write = { writer: undefined, before: body, after }
  if (state && slot.memory) {
    // Admission may stamp every write. That is no edit, and storing that it is none would only be stamped again.
    const absorbed = absorbOwnPatch(state, { operator: runtime.name, handlers: slot.kind.handlers }, write)
    slot.memory.known = text === undefined ? undefined : { text, state: absorbed === state ? undefined : absorbed }
  }
  return write
}
