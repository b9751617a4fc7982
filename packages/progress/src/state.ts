// The state as the rest of Keelson sees it. docs/stored-state.md describes its stored form.
// Every level may carry members from a later release, so edits spread the old value rather than rebuild it.

import type { DeepReadonly, Json, KubeObject } from '@keelson/patch'

type ChangeKind = 'create' | 'update' | 'delete'

/** A change that a handler has begun and not finished. */
export interface Work {
  /** A digest of the value being worked on. When the value moves on, the work is out of date. */
  readonly target: string
  /** What the steps' idempotency keys are made from. */
  readonly key?: string
  readonly started?: string
  /** How many attempts have failed. */
  readonly attempts?: number
  readonly error?: string
  readonly retryAt?: string
  /** Failed for good: no retry until the value changes. */
  readonly failed?: true
  readonly steps?: Readonly<Record<string, { readonly result?: Json }>>
}

export interface Progress {
  /** Counts the changes that have ended, so that no two share an idempotency key. */
  readonly serial?: number
  readonly work?: Work
  /** Create and delete handlers: it has succeeded. */
  readonly done?: true
  /** Update handlers: the path watched; empty for the whole object. */
  readonly field?: readonly string[]
  /** Update handlers: the value at its last success, with digests for what may not or cannot be kept. */
  readonly seen?: Json
  /** Update handlers: something was done for another value, so a call is due even if the value is `seen` again. */
  readonly owed?: true
}

interface Identity {
  readonly apiVersion: string
  readonly namespace?: string
  readonly name: string
  readonly uid: string
}

export interface State extends Readonly<Record<ChangeKind, Readonly<Record<string, Progress>>>> {
  readonly object: Identity
  /** Every create handler has succeeded. */
  readonly created?: true
  /** The object came back from a backup, and creation has not finished since. */
  readonly restored?: true
  /** Why the spec does not fit its schema. */
  readonly invalid?: string
}

export function freshState({ apiVersion, metadata: { namespace, name, uid } }: DeepReadonly<KubeObject>): State {
  return { object: { apiVersion, namespace, name, uid }, create: {}, update: {}, delete: {} }
}

/** Ids are the user's, so `constructor` must not find an inherited member. */
export function entryOf<Value>(entries: Readonly<Record<string, Value>> | undefined, id: string): Value | undefined {
  return entries && Object.hasOwn(entries, id) ? entries[id] : undefined
}

export function withProgress(state: State, kind: ChangeKind, id: string, progress: Progress): State {
  return { ...state, [kind]: { ...state[kind], [id]: progress } }
}

export function mapValues<From, To>(
  entries: Readonly<Record<string, From>>,
  map: (value: From, id: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(entries).map(([id, value]) => [id, map(value, id)]))
}
