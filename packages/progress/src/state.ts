// The in-memory form of the state that an operator keeps on each object. docs/reference/stored-state.md describes its stored
// form. Any level may carry members from a later release, so an edit must spread the old value rather than rebuild it.

import type { Inventory } from '@keelson/contracts'
import type { DeepReadonly, Json, KubeObject } from '@keelson/patch'

/** The kinds of handler that have records in the state. */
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

/** The consecutive failures of a handler or a step. */
export interface Failures {
  /** When the first attempt began. */
  readonly started?: string
  readonly attempts?: number
  readonly error?: string
  readonly retryAt?: string
  /** The failure is permanent: there is no retry until the handled value changes. */
  readonly failed?: true
}

/** One call of `wait.sleep`, `wait.until`, `wait.window` or `wait.approval`. */
export interface Wait {
  readonly type: 'sleep' | 'until' | 'window' | 'approval'
  readonly since: string
  /** When a sleep ends, or when another wait times out. */
  readonly deadline?: string
  /** When a window that is closed opens next. */
  readonly opensAt?: string
  /** Names the object that an `until` waits for. */
  readonly object?: string
  readonly done?: true
  readonly result?: Json
  readonly timedOut?: true
  /** The steps that a window or an approval has let begin. */
  readonly admitted?: readonly string[]
}

/** A change that a handler has begun and not finished. */
export interface Work extends Failures {
  /** A digest of the value that is being handled. When the value changes, this work is out of date. */
  readonly target: string
  /** The seed from which the steps' idempotency keys are derived. */
  readonly key?: string
  /** The steps that have succeeded. */
  readonly steps?: Readonly<Record<string, { readonly result?: Json }>>
  readonly failingSteps?: Readonly<Record<string, Failures>>
  readonly waits?: Readonly<Record<string, Wait>>
  /** The ids of the waits in which the last call ended. The handler is due again when one of them is over. */
  readonly awaiting?: readonly string[]
}

export interface Progress {
  /** Counts the changes that this handler has finished with, so that no two changes share an idempotency key. */
  readonly serial?: number
  readonly work?: Work
  /** For create and delete handlers: the handler has succeeded. */
  readonly done?: true
  /** For update and field handlers: the watched path, which is empty for the whole object. */
  readonly field?: readonly string[]
  /**
   * For update and field handlers: the watched value at the handler's last success. Parts that are secret or too large
   * are replaced by digests.
   */
  readonly seen?: Json
  /**
   * A call is due that the object alone would not show.
   * For update and field handlers: work was done for another value, so the handler must run even if the value is back
   * at `seen`.
   * For delete handlers: the object once matched the filters, so the handler must run even if it no longer does.
   * For timers: someone has asked for a run.
   */
  readonly owed?: true
  /** For field handlers: the value that the object was created with has not been handled yet. */
  readonly initial?: true
  /** For resume handlers: identifies the start of the operator to which this record belongs. */
  readonly run?: string
  /** For durable timers: the time from which the next interval counts. */
  readonly last?: string
  /** For durable timers without a fixed interval: when the next run is due. Only `keelson explain` reads this. */
  readonly next?: string
  /** For cron timers: a fingerprint of the schedule under which `last` counts. */
  readonly schedule?: string
  /** For timers: a fingerprint of the request in the trigger annotation that was last acted on. */
  readonly triggered?: string
  /** For timers: the error with which the last tick ran out of attempts. */
  readonly gaveUp?: string
  /** For generate handlers: the inventory, which lists the kinds and namespaces in which children may exist. */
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
  /** The object was restored from a backup, and its create handlers have not all finished since. */
  readonly restored?: true
  /** Why the spec does not fit its schema. */
  readonly invalid?: string
  /** A fingerprint of the retry annotation's value that was last acted on. */
  readonly retried?: string
}

/** The shared empty map. Most maps in most states are empty, so sharing one saves memory and comparisons. */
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

/** Looks up an own property only. Users choose the ids, and `constructor` must not find an inherited member. */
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

/** Returns the state with one handler's record replaced. An undefined `progress` removes the record. */
export function withProgress(state: State, kind: RecordKind, id: string, progress: Progress | undefined): State {
  if (progress === entryOf(state[kind], id)) return state
  return { ...state, [kind]: progress ? { ...state[kind], [id]: progress } : withoutEntry(state[kind], id) }
}

export function mapValues<From, To>(
  entries: Readonly<Record<string, From>>,
  map: (value: From, id: string) => To,
): Record<string, To> {
  if (entries === NO_ENTRIES) return NO_ENTRIES
  const mapped = { ...entries } as Record<string, unknown>
  for (const id of Object.keys(entries)) mapped[id] = map(entries[id] as From, id)
  return mapped as Record<string, To>
}

/** Whether any handler's last attempt has failed. */
export function hasFailures(state: State): boolean {
  const isFailing = ({ work, gaveUp }: Progress): boolean => (work?.error ?? gaveUp) !== undefined
  return RECORD_KINDS.some((kind) => Object.values(state[kind]).some(isFailing))
}
