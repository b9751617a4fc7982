// Writes the operator's own bookkeeping on an object: the stored state and the finalizer.

import { type FinalizerAction, finalizerOf, type OwnPatch } from '@keelson/causation'
import { KeelsonError } from '@keelson/contracts'
import { hasFinalizer, type JsonObject, splitPatch, withFinalizer } from '@keelson/patch'
import { type State, writeState } from '@keelson/progress'
import type { OperatorConfig, Writing } from '../model/context.ts'
import { type Body, handledObjectOf, type ObjectKey, type ServedKind } from '../model/served-kind.ts'
import type { StateStore } from '../model/state-store.ts'
import { guardedWrite, hasStatusSubresource } from './guarded-write.ts'

type Saving = Pick<
  Writing,
  'events' | 'logger' | 'redact' | 'name' | 'digestKey' | 'migrate' | 'endpointsOf' | 'cache' | 'clock'
>

function textOf(
  { storage, signer }: ServedKind,
  body: Body,
  state: State,
  digestKey: string | undefined,
): string | undefined {
  const text = writeState(state, Math.max(0, storage.capacity(body) - (signer?.bytes ?? 0)), digestKey)
  return text !== undefined && signer ? signer.sign(text) : text
}

export function statePatchFor(kind: ServedKind, body: Body, state: State, digestKey: string | undefined): JsonObject {
  return kind.storage.patchFor(textOf(kind, body, state, digestKey), body)
}

/**
 * Stores a new state, if there is one, and adds or removes the finalizer. That is one write, unless the state is behind
 * `/status`. The state then goes first, because removing the finalizer can end the object.
 */
export async function saveState(
  context: Saving,
  key: ObjectKey,
  store: StateStore,
  body: Body,
  { state, finalizer }: { readonly state: State | undefined; readonly finalizer: FinalizerAction },
): Promise<OwnPatch | 'unchanged' | 'conflict'> {
  const { storage } = key.kind
  const finalizers = finalizersAfter(context, body, finalizer)
  // A write that ends the object needs no state, and must not fail because there is no room for one.
  const isLast = body.metadata.deletionTimestamp !== undefined && finalizers?.length === 0
  const stored = storage.read(body)
  let text = stored
  try {
    if (state && !isLast) text = textOf(key.kind, body, state, context.digestKey)
  } catch (error) {
    if (!body.metadata.deletionTimestamp) throw error
    // A lack of room must not hold up a cleanup either, so its progress is kept in memory.
    store.remember(stored, state)
  }
  if (text === stored && !finalizers) {
    // The text may have been written together with a handler's status, in which case the store has not seen it yet.
    if (text !== undefined) store.confirm(text)
    return 'unchanged'
  }

  const statePatch = text === stored ? {} : storage.patchFor(text, body)
  const patch = finalizers
    ? { ...statePatch, metadata: { ...(statePatch.metadata as JsonObject | undefined), finalizers } }
    : statePatch
  const parts = splitPatch(patch, { statusSubresource: 'status' in patch && (await hasStatusSubresource(key)) })
  let after = body
  if (finalizer !== 'keep') store.beginFinalizerWrite(finalizer, context.clock.now())
  for (const part of ['status', 'object'] as const) {
    if (!parts[part]) continue
    const answer = await guardedWrite(context, key, after, parts[part], { part })
    if (answer === 'conflict') {
      if (finalizer !== 'keep') store.cancelFinalizerWrite()
      return answer
    }
    after = answer
    // Carrying on would repeat the handlers, or this write, without end.
    if (storage.read(after) !== text)
      throw new KeelsonError(`The server did not keep the change to ${storage.location}. ${storage.advice}`)
  }
  const isUndone = (name: string): boolean =>
    hasFinalizer(after.metadata.finalizers, name) !== hasFinalizer(finalizers, name)
  const undone = finalizers && ownFinalizers(context).find(isUndone)
  if (undone)
    throw new KeelsonError(
      `The server did not keep the change to the finalizer ${undone}. Look for a mutating webhook or policy that undoes it.`,
    )
  const write = { writer: undefined, before: body, after }
  if (state) store.written(text, state, handledObjectOf(context, key.kind, body), write)
  return write
}

/** Returns the operator's finalizer, and that of the operator which it replaces. */
export function ownFinalizers({ name, migrate }: Pick<OperatorConfig, 'name' | 'migrate'>): string[] {
  return migrate?.finalizer ? [finalizerOf(name), migrate.finalizer] : [finalizerOf(name)]
}

/** A predecessor's finalizer is removed in the write that adds ours, so the object is never without one. */
function finalizersAfter(
  config: Pick<OperatorConfig, 'name' | 'migrate'>,
  { metadata }: Body,
  action: FinalizerAction,
): string[] | undefined {
  if (action === 'keep') return undefined
  const own = ownFinalizers(config)
  const others = (metadata.finalizers ?? []).filter((finalizer) => !own.includes(finalizer))
  return action === 'add' ? withFinalizer(others, finalizerOf(config.name)) : others
}
