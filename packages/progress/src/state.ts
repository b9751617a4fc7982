// The state as the rest of Keelson sees it. docs/stored-state.md describes its stored form.
// Every level may carry members from a later release, so edits spread the old value rather than rebuild it.

import type { Inventory } from '@keelson/contracts'
import type { DeepReadonly, Json, KubeObject } from '@keelson/patch'

/** The kinds of handler that have records. */
export const RECORD_KINDS = [
  'create',
  'update',
  'field',
  'delete',
  'resume',
  'timer',
  'daemon',
  'reconcile',
  'status',
  'generate',
] as const
export type RecordKind = (typeof RECORD_KINDS)[number]

/** The failures in a row of a handler or a step. */
export interface Failures {
  /** When the first attempt began. */
  readonly started?: string
  readonly attempts?: number
  readonly error?: string
  readonly retryAt?: string
  /** Failed for good: no retry until the value changes. */
  readonly failed?: true
}

/** A change that a handler has begun and not finished. */
export interface Work extends Failures {
  /** A digest of the value being worked on. When the value moves on, the work is out of date. */
  readonly target: string
  /** What the steps' idempotency keys are made from. */
  readonly key?: string
  /** The steps that have succeeded. */
  readonly steps?: Readonly<Record<string, { readonly result?: Json }>>
  readonly failingSteps?: Readonly<Record<string, Failures>>
}

export interface Progress {
  /** Counts the changes that have ended, so that no two share an idempotency key. */
  readonly serial?: number
  readonly work?: Work
  /** Create and delete handlers: it has succeeded. */
  readonly done?: true
  /** Update and field handlers: the path watched; empty for the whole object. */
  readonly field?: readonly string[]
  /** Update and field handlers: the value at its last success, with digests for what may not or cannot be kept. */
  readonly seen?: Json
  /**
   * Update and field handlers: something was done for another value, so a call is due even if the value is `seen` again.
   * Delete handlers: the object has matched, so a call is due even if it no longer does.
   */
  readonly owed?: true
  /** Field handlers: the value that the object was created with is still to be handled. */
  readonly initial?: true
  /** Resume handlers: which start of the operator the record belongs to. */
  readonly run?: string
  /** Durable timers: the time from which the next interval counts. */
  readonly last?: string
  /** Timers: the error with which the last tick ran out of attempts. */
  readonly gaveUp?: string
  /** Generating handlers: where their children may be. */
  readonly children?: Inventory
}

export type Records = Readonly<Record<string, Progress>>

interface Identity {
  readonly apiVersion: string
  readonly namespace?: string
  readonly name: string
  readonly uid: string
}

export interface State extends Readonly<Record<RecordKind, Records>> {
  readonly object: Identity
  /** Every create handler has succeeded. */
  readonly created?: true
  /** The object came back from a backup, and creation has not finished since. */
  readonly restored?: true
  /** Why the spec does not fit its schema. */
  readonly invalid?: string
  /** A fingerprint of the retry annotation that has been acted on. */
  readonly retried?: string
}

/** Most maps of most objects are empty. Sharing one spares memory, and comparing. */
export const NO_ENTRIES: Readonly<Record<string, never>> = Object.freeze({})

export function freshState({ apiVersion, metadata: { namespace, name, uid } }: DeepReadonly<KubeObject>): State {
  return {
    object: { apiVersion, namespace, name, uid },
    create: NO_ENTRIES,
    update: NO_ENTRIES,
    field: NO_ENTRIES,
    delete: NO_ENTRIES,
    resume: NO_ENTRIES,
    timer: NO_ENTRIES,
    daemon: NO_ENTRIES,
    reconcile: NO_ENTRIES,
    status: NO_ENTRIES,
    generate: NO_ENTRIES,
  }
}

/** Ids are the user's, so `constructor` must not find an inherited member. */
export function entryOf<Value>(entries: Readonly<Record<string, Value>> | undefined, id: string): Value | undefined {
  return entries && Object.hasOwn(entries, id) ? entries[id] : undefined
}

export function withoutEntry<Value>(
  entries: Readonly<Record<string, Value>>,
  id: string,
): Readonly<Record<string, Value>> {
  if (!Object.hasOwn(entries, id)) return entries
  const left = Object.entries(entries).filter(([key]) => key !== id)
  return left.length > 0 ? Object.fromEntries(left) : NO_ENTRIES
}

/** Undefined removes the record. */
export function withProgress(state: State, kind: RecordKind, id: string, progress: Progress | undefined): State {
  if (progress === entryOf(state[kind], id)) return state
  return { ...state, [kind]: progress ? { ...state[kind], [id]: progress } : withoutEntry(state[kind], id) }
}

export function mapValues<From, To>(
  entries: Readonly<Record<string, From>>,
  map: (value: From, id: string) => To,
): Record<string, To> {
  const mapped = { ...entries } as Record<string, unknown>
  for (const id of Object.keys(entries)) mapped[id] = map(entries[id] as From, id)
  return mapped as Record<string, To>
}

/** Whether any handler's last attempt has failed. */
export function hasFailures(state: State): boolean {
  const isFailing = ({ work, gaveUp }: Progress): boolean => (work?.error ?? gaveUp) !== undefined
  return RECORD_KINDS.some((kind) => Object.values(state[kind]).some(isFailing))
}
