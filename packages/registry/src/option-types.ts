// The options of each kind of handler, as users write them.

import type { Duration } from '@keelson/contracts'
import type { DeepReadonly } from '@keelson/patch'
import type { AnyMemo, BodyOf, Change, Essence, ObjectContext } from './contexts.ts'
import type { ValueAt } from './field-types.ts'
import type { ABSENT, PRESENT } from './filters.ts'

export interface FailureOptions {
  /** What an ordinary error counts as. `ignored` logs it and goes on as after a success. Default: `temporary`. */
  readonly errors?: 'temporary' | 'permanent' | 'ignored'
  /** Fails for good after this many attempts, the first included. Default: no limit. */
  readonly retries?: number
  /** A fixed wait, or one that doubles. Default: `{ initial: '1s', max: '5m' }`. */
  readonly backoff?: Duration | { readonly initial?: Duration; readonly max?: Duration }
  /** For one attempt. Default: 10 minutes. */
  readonly timeout?: Duration
  /** Fails for good when no attempt could start within this long of the first. Default: no limit. */
  readonly giveUpAfter?: Duration
}

interface Named {
  /** Names the handler's progress on each object, so keep it across releases. */
  readonly id: string
}

export interface ActivityOptions extends Named, FailureOptions {}

/** With any failure option, a step counts its own attempts, and its failures spend none of the handler's. */
export interface StepOptions extends Named, FailureOptions {
  /** Also stores the result in `status['<handler id>/<step id>']`. */
  readonly result?: boolean
}

/** What a handler with this field sees: the field's value, or with none the essence. */
export type Watched<Ref, Field> = Field extends undefined ? Essence<BodyOf<Ref>> : ValueAt<BodyOf<Ref>, Field>

type Literal<Value> = unknown extends Value
  ? string | number | boolean | bigint | readonly unknown[] | { readonly [key: string]: unknown }
  : DeepReadonly<NonNullable<Value>>

/** An equal value, `PRESENT`, `ABSENT`, or a synchronous predicate, which gets `undefined` for a missing value. */
export type Criterion<Value, Context> =
  | Literal<Value>
  | typeof PRESENT
  | typeof ABSENT
  | ((value: DeepReadonly<Value>, context: Context) => unknown)

type Tags<Context> = Readonly<Record<string, Criterion<string | undefined, Context>>>

/** All must hold. */
export interface Filters<Ref, Field, Memo, Extra = unknown> {
  readonly labels?: Tags<ObjectContext<Ref, Memo>>
  readonly annotations?: Tags<ObjectContext<Ref, Memo>>
  /** For update and field handlers, what they watch. For the others, it must be present, or match `value`. */
  readonly field?: Field
  readonly value?: NoInfer<Criterion<Watched<Ref, Field>, ObjectContext<Ref, Memo> & Extra>>
  readonly when?: NoInfer<(context: ObjectContext<Ref, Memo> & Extra) => unknown>
}

interface Returning {
  /** Stores what the handler returns in `status[<id>]`. */
  readonly result?: boolean
}

export interface Recorded extends Named, Returning {
  /** Earlier ids, whose stored progress this handler takes over. */
  readonly formerly?: string | readonly string[]
}

export interface HandlerOptions<Ref = string, Field = undefined, Memo = AnyMemo, Extra = unknown>
  extends Recorded, FailureOptions, Filters<Ref, Field, Memo, Extra> {
  /** At most `limit` calls at once have the same key, across objects and handlers. The default key is the handler's own. */
  readonly concurrency?: {
    readonly key?: string | ((context: ObjectContext<Ref, Memo>) => string)
    readonly limit: number
  }
}

export interface CreateOptions<Ref = string, Field = undefined, Memo = AnyMemo> extends HandlerOptions<
  Ref,
  Field,
  Memo
> {
  /** `adopt` skips the handler for an object from a backup, if it had succeeded there. Default: the operator's. */
  readonly onRestore?: 'create' | 'adopt'
}

type Both<Ref, Field, Before> = Change<Watched<Ref, Field> | Before, Watched<Ref, Field>>

export interface UpdateOptions<Ref = string, Field = undefined, Memo = AnyMemo, Before = never> extends HandlerOptions<
  Ref,
  Field,
  Memo,
  Both<Ref, Field, Before>
> {
  readonly from?: NoInfer<Criterion<Watched<Ref, Field> | Before, ObjectContext<Ref, Memo> & Both<Ref, Field, Before>>>
  readonly to?: NoInfer<Criterion<Watched<Ref, Field>, ObjectContext<Ref, Memo> & Both<Ref, Field, Before>>>
}

export interface FieldOptions<Ref = string, Field = string, Memo = AnyMemo> extends UpdateOptions<
  Ref,
  Field,
  Memo,
  undefined
> {
  readonly field: Field
}

export interface DeleteOptions<Ref = string, Field = undefined, Memo = AnyMemo> extends HandlerOptions<
  Ref,
  Field,
  Memo
> {
  /** Adds no finalizer, so the handler runs only if the operator sees the deletion. */
  readonly optional?: boolean
  /** For an object that stops matching: `keep` holds it still, and calls the handler when it is deleted. Default: `release`. */
  readonly onMismatch?: 'release' | 'keep'
}

export interface ResumeOptions<Ref = string, Field = undefined, Memo = AnyMemo> extends HandlerOptions<
  Ref,
  Field,
  Memo
> {
  /** Also runs for an object that is being deleted, before its delete handlers. */
  readonly deleted?: boolean
}

interface Background<Ref, Memo> {
  /** Before the first call for an object. */
  readonly initialDelay?: Duration | ((context: ObjectContext<Ref, Memo>) => Duration)
  /** Holds a deleted object until the call in progress has ended. Default: true for daemons, false for timers. */
  readonly finalizer?: boolean
}

export interface TimerOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends HandlerOptions<Ref, Field, Memo>, Background<Ref, Memo> {
  /** From the end of one call to the start of the next. With neither this nor `idle`, the timer fires once. */
  readonly interval?: Duration
  /** Keeps the calls a whole number of intervals apart, however long they take. */
  readonly sharp?: boolean
  /** Fires only when the essence has not changed for this long. Without `interval`, once after each change. */
  readonly idle?: Duration
  /** Delays each call by up to this long. */
  readonly jitter?: Duration
  /** Stores the last run on the object, so that a restart does not fire the timer early. */
  readonly durable?: boolean
}

export interface DaemonOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends Recorded, Omit<FailureOptions, 'timeout'>, Filters<Ref, Field, Memo>, Background<Ref, Memo> {
  /** How long after `stopping` the daemon's `signal` aborts. Default: at once. */
  readonly abortAfter?: Duration
  /** How long after that the daemon is reported as stuck, and no longer waited for. Default: 30 s. */
  readonly abandonAfter?: Duration
}

export interface EventOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends Named, Returning, Pick<FailureOptions, 'timeout'>, Filters<Ref, Field, Memo> {}

/** Here `errors` defaults to `ignored`, which keeps the object's entries as they were. */
export interface IndexOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends Named, FailureOptions, Filters<Ref, Field, Memo> {}
