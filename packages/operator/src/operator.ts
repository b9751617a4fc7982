import type { ResourceRef, TypedResource } from '@keelson/contracts'
import type { AnyMemo, DeclareIndex, Middleware, ObjectRef, On } from '@keelson/registry'
import type { Health } from '@keelson/runner'
import type { Caller, Review } from '@keelson/webhooks'
import type { RunOptions } from './options.ts'

/** What `createOperator` returns. Register handlers on it, and then export it as the default or run it. */
export interface Operator<Memo = AnyMemo> {
  /** The name that was given to `createOperator`. */
  readonly name: string
  /**
   * Registers handlers. Do that before the operator starts.
   *
   * @example
   * operator.on.create(Database, 'provision', ({ name }) => cloud.createServer(name))
   */
  readonly on: On<Memo>
  /**
   * Declares a look-up table over the objects of a kind, and returns it.
   *
   * @example
   * const sitesByHost = operator.index(Site, 'by-host', ({ name, spec }) => ({ [spec.host]: name }))
   */
  readonly index: DeclareIndex<Memo>
  /**
   * Wraps every call of a handler on an object. The first to be added is the outermost.
   *
   * @example
   * operator.use(({ id, context }, next) => tracer.startActiveSpan(id, (span) => next().finally(() => span.end())))
   */
  use(middleware: Middleware<Memo>): void
  /** The memo of startup and cleanup handlers. Each object gets a shallow copy of it when the object is first seen. */
  readonly memo: Memo
  /** The typed resources that have handlers, or are children. For a kind with several versions, the hub comes first. */
  readonly resources: readonly TypedResource[]
  /**
   * Runs until SIGTERM or SIGINT, and owns the process: it exits with 1 if the operator cannot start or leaves work
   * unfinished, and at once on a second signal.
   */
  run(options?: RunOptions): Promise<void>
  /**
   * Starts the operator inside your own program. Resolves once each watch is running or has logged why it is not:
   * a missing CRD or permission is waited for, as `health()` shows.
   */
  start(options?: RunOptions): Promise<void>
  /** Aborts the handlers' signals, waits for them up to the grace period, stores what they finished, and disconnects. */
  stop(): Promise<void>
  /** Says what `/readyz` says, and gives the state of each watch and of the election. */
  health(): Health
  /**
   * Answers an AdmissionReview or a ConversionReview, as the built-in server does. It needs no cluster unless a handler does.
   * Rejects with a `ReviewError` if the path or the review is not understood.
   *
   * @example
   * const { response } = await operator.review('/validate/grow', review)
   */
  review(path: string, review: unknown, caller?: Caller): Promise<Review>
  /** Calls an object's reconcile, status and generate handlers soon. It does nothing unless this replica is in charge of the object. */
  enqueue(resource: ResourceRef<unknown>, ref: ObjectRef): void
}
