// The options of each kind of handler, as users write them.

import type { Duration, ResourceRef } from '@keelson/contracts'
import type { DeepReadonly } from '@keelson/patch'
import type { AnyMemo, BodyOf, Change, Essence, EventContext, ObjectContext } from './contexts.ts'
import type { ValueAt } from './field-types.ts'
import type { ABSENT, PRESENT } from './filters.ts'

/** How a handler or a step is retried after it has failed. */
export interface FailureOptions {
  /**
   * How to treat an error that is neither a `TemporaryError` nor a `PermanentError`. `temporary` retries after the
   * backoff. `permanent` stops the retries. `ignored` logs the error and continues as after a success.
   *
   * Default: `temporary`, except for indexes (`ignored`) and `on.cleanup` handlers (`permanent`).
   */
  readonly errors?: 'temporary' | 'permanent' | 'ignored'
  /** The most attempts to make, including the first. After that, the failure is permanent. Default: no limit. */
  readonly retries?: number
  /**
   * The wait before a retry. A single duration is a fixed wait. With `{ initial, max }`, the wait doubles after each
   * failure, up to `max`. Default: `{ initial: '1s', max: '5m' }`.
   */
  readonly backoff?: Duration | { readonly initial?: Duration; readonly max?: Duration }
  /**
   * The time limit of one attempt. When the limit passes, `signal` aborts and the attempt counts as a failure. Default:
   * 10 minutes. A step has no limit of its own by default, and runs under its handler's limit.
   */
  readonly timeout?: Duration
  /**
   * Makes the failure permanent if the next retry would start more than this long after the first attempt. Default: no
   * limit.
   */
  readonly giveUpAfter?: Duration
}

interface Named {
  /**
   * The name of the handler or step. Keelson stores progress on each object under this id, so keep the id the same
   * across releases.
   */
  readonly id: string
}

export interface ActivityOptions extends Named, FailureOptions {}

/**
 * The options of a step. By default, a step's failure counts as a failure of its handler. A step with any failure
 * option counts its own attempts instead, and its failures do not use up the handler's `retries`.
 */
export interface StepOptions extends Named, FailureOptions {
  /**
   * The ids that this step had in earlier releases, or as a sub-handler of Kopf. An unfinished change goes on under
   * those. Default: none.
   */
  readonly formerly?: string | readonly string[]
  /** Also stores the step's result in `status['<handler id>/<step id>']`. Default: false. */
  readonly result?: boolean
}

/** The type of the value that a handler watches: its `field`, or the object's `Essence` if it has no `field`. */
export type Watched<Ref, Field> = Field extends undefined ? Essence<BodyOf<Ref>> : ValueAt<BodyOf<Ref>, Field>

type Literal<Value> = unknown extends Value
  ? string | number | boolean | bigint | readonly unknown[] | { readonly [key: string]: unknown }
  : DeepReadonly<NonNullable<Value>>

/**
 * What a filter accepts: a value that must be equal, `PRESENT`, `ABSENT`, or a synchronous predicate. The predicate
 * receives `undefined` for a missing value.
 */
export type Criterion<Value, Context> =
  | Literal<Value>
  | typeof PRESENT
  | typeof ABSENT
  | ((value: DeepReadonly<Value>, context: Context) => unknown)

type Tags<Context> = Readonly<Record<string, Criterion<string | undefined, Context>>>

/** Filters select the objects for which a handler is called. An object must pass all of the handler's filters. */
export interface Filters<Ref, Field, Memo, Extra = unknown> {
  /** The labels to match, by key, as in `{ app: 'web', trial: ABSENT }`. Default: any labels. */
  readonly labels?: Tags<ObjectContext<Ref, Memo>>
  /** The annotations to match, in the same form as `labels`. Default: any annotations. */
  readonly annotations?: Tags<ObjectContext<Ref, Memo>>
  /**
   * The path of one field, such as `'spec.size'`. Default: the whole object.
   *
   * Update and field handlers are called only when this field changes, and so are admission handlers without `value`.
   * Other handlers are called only if the field is present, or if it matches `value` when that is set.
   */
  readonly field?: Field
  /**
   * The value that `field` must match. For update and field handlers, either the old or the new value may match.
   * Default: any value.
   */
  readonly value?: NoInfer<Criterion<Watched<Ref, Field>, ObjectContext<Ref, Memo> & Extra>>
  /**
   * A synchronous predicate that must return a truthy value. Keelson may call the predicate many times. Default: none.
   */
  readonly when?: NoInfer<(context: ObjectContext<Ref, Memo> & Extra) => unknown>
}

interface Returning {
  /** Stores the handler's return value in `status[<id>]`. Default: false, which ignores the return value. */
  readonly result?: boolean
}

export interface Recorded extends Named, Returning {
  /**
   * The type of a status condition, such as `'Upgraded'`, in which Keelson reports whether the handler is running, waiting,
   * retrying, or has failed or succeeded. Default: no condition.
   */
  readonly condition?: string
  /** The ids that this handler had in earlier releases. The handler takes over the progress stored under them. */
  readonly formerly?: string | readonly string[]
}

export interface HandlerOptions<Ref = string, Field = undefined, Memo = AnyMemo, Extra = unknown>
  extends Recorded, FailureOptions, Filters<Ref, Field, Memo, Extra> {
  /**
   * Lets at most `limit` calls with the same `key` run at once, across all objects and handlers. Without a `key`, the
   * limit applies to this handler's calls alone. Default: no limit apart from the number of workers.
   */
  readonly concurrency?: {
    readonly key?: string | ((context: ObjectContext<Ref, Memo>) => string)
    readonly limit: number
  }
}

interface Waiting {
  /** The kinds that the handler passes to `wait.until`. `keelson manifests` grants `list` and `watch` on them. Default: none. */
  readonly kinds?: readonly ResourceRef<unknown>[]
}

type OfObject<Value, Ref, Memo> = Value | ((context: ObjectContext<Ref, Memo>) => Value | undefined)

/** What the `when` of a change handler gets besides the object. */
interface Because {
  readonly reason: 'create' | 'update' | 'delete' | 'resume'
}

export interface CreateOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends HandlerOptions<Ref, Field, Memo, Because>, Waiting {
  /**
   * What to do for an object that was restored from a backup. `create` runs the handler again. `adopt` skips the
   * handler if it had succeeded before the backup. Default: the operator's `onRestore`, which defaults to `create`.
   */
  readonly onRestore?: 'create' | 'adopt'
}

type Both<Ref, Field, Before> = Change<Watched<Ref, Field> | Before, Watched<Ref, Field>> & Because

export interface UpdateOptions<Ref = string, Field = undefined, Memo = AnyMemo, Before = never>
  extends HandlerOptions<Ref, Field, Memo, Both<Ref, Field, Before>>, Waiting {
  /** Calls the handler only if the old value of `field` matches. Default: any old value. */
  readonly from?: NoInfer<Criterion<Watched<Ref, Field> | Before, ObjectContext<Ref, Memo> & Both<Ref, Field, Before>>>
  /** Calls the handler only if the new value of `field` matches. Default: any new value. */
  readonly to?: NoInfer<Criterion<Watched<Ref, Field>, ObjectContext<Ref, Memo> & Both<Ref, Field, Before>>>
}

export interface FieldOptions<Ref = string, Field = string, Memo = AnyMemo> extends UpdateOptions<
  Ref,
  Field,
  Memo,
  undefined
> {
  /** The field to watch, as a dotted path such as `'spec.size'`, or as an array of keys. */
  readonly field: Field
}

export interface DeleteOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends HandlerOptions<Ref, Field, Memo, Because>, Waiting {
  /** Adds no finalizer for this handler, so the handler runs only if the operator sees the deletion. Default: false. */
  readonly optional?: boolean
  /**
   * What to do when an object stops matching the filters. `release` removes the finalizer without calling the handler,
   * unless another handler needs the finalizer. `keep` keeps the finalizer, and calls the handler when the object is
   * deleted. Default: `release`.
   */
  readonly onMismatch?: 'release' | 'keep'
}

export interface ResumeOptions<Ref = string, Field = undefined, Memo = AnyMemo> extends HandlerOptions<
  Ref,
  Field,
  Memo,
  Because
> {
  /** Also calls the handler for an object that is being deleted, before the delete handlers. Default: false. */
  readonly deleted?: boolean
}

interface Background<Ref, Memo> {
  /**
   * How long to wait before the first call for an object. It counts from when the operator first sees the object, or for
   * a `durable` timer from the object's creation. A timer's function is asked again after each edit. Default: no wait.
   */
  readonly initialDelay?: Duration | ((context: ObjectContext<Ref, Memo>) => Duration)
  /**
   * Adds the operator's finalizer, so that a deleted object stays until the call in progress has ended. Default: true
   * for daemons, false for timers.
   */
  readonly finalizer?: boolean
}

export interface TimerOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends HandlerOptions<Ref, Field, Memo>, Background<Ref, Memo>, Waiting {
  /**
   * The time from the end of one call to the start of the next. Without `interval` or `idle`, the timer fires once.
   * Default: none.
   */
  readonly interval?: OfObject<Duration, Ref, Memo>
  /**
   * Runs the timer on a cron schedule, such as `'0 2 * * *'`, and not at the start. A function that returns undefined turns
   * the timer off for that object. Default: no schedule.
   */
  readonly cron?: OfObject<string, Ref, Memo>
  /** The time zone of `cron`, such as `'Europe/Paris'`. Default: `'UTC'`. */
  readonly timeZone?: OfObject<string, Ref, Memo>
  /** Whether one run makes up for the runs of `cron` that were missed, as while the operator was down. Default: `'run-once'`. */
  readonly missed?: 'run-once' | 'skip'
  /**
   * Starts the calls a whole number of intervals apart, however long each call takes. A tick that is missed is skipped.
   * Requires `interval`. Default: false.
   */
  readonly sharp?: boolean
  /**
   * Fires the timer only when the object's `Essence` has not changed for this long. Without `interval`, the timer fires
   * once after each change. Default: the timer does not wait for the object to be idle.
   */
  readonly idle?: Duration
  /** Delays each call by up to this long, so that the timers of many objects do not fire together. Default: 0. */
  readonly jitter?: Duration
  /**
   * Stores the time of the last run on the object, so that a restart does not fire the timer early. This costs one
   * write per tick. Default: false.
   */
  readonly durable?: boolean
}

export interface DaemonOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends Recorded, Omit<FailureOptions, 'timeout'>, Filters<Ref, Field, Memo>, Background<Ref, Memo> {
  /** The time from the abort of `stopping` to the abort of `signal`. Default: 0, so both abort together. */
  readonly abortAfter?: Duration
  /**
   * How long Keelson waits for the daemon to end after `signal` has aborted. Keelson then reports the daemon as stuck,
   * and stops waiting for it. Default: 30 s.
   */
  readonly abandonAfter?: Duration
}

export interface EventOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends
    Named,
    Returning,
    Pick<FailureOptions, 'timeout'>,
    Filters<Ref, Field, Memo, Pick<EventContext, 'type' | 'initial'>> {}

/**
 * The options of an index. `errors` defaults to `ignored`, so an ordinary error in the index function leaves the
 * object's entries as they were.
 */
export interface IndexOptions<Ref = string, Field = undefined, Memo = AnyMemo>
  extends Named, FailureOptions, Filters<Ref, Field, Memo> {}
