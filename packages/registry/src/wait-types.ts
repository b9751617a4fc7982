// The types of a handler's `wait`, and of what has triggered a call.

import type { Duration, ResourceRef } from '@keelson/contracts'
import type { DeepReadonly } from '@keelson/patch'
import type { BodyOf, Jsonified } from './contexts.ts'

export interface WaitOptions {
  /** After this long the wait throws a `PermanentError`, which the handler may catch. Default: no limit. */
  readonly timeout?: Duration
}

export interface UntilOptions<Ref> extends WaitOptions {
  /** The kind of the object. Name it in the handler's `kinds` too, from which the RBAC rules are derived. */
  readonly resource: Ref
  /** The name of the object to wait for. */
  readonly name: string
  /** Default: the namespace of the handler's own object. */
  readonly namespace?: string
}

export interface WindowOptions extends WaitOptions {
  /** When the window opens, as a cron expression. */
  readonly cron: string
  /** How long the window stays open. */
  readonly lasts: Duration
  /** A name such as `'Europe/Paris'`. Default: `'UTC'`. */
  readonly timeZone?: string
}

type Truthy<Value> = Exclude<Value, undefined | null | false | 0 | ''>

/**
 * Waits that are stored on the object, as steps are. While one is pending its promise never settles: the call ends, and
 * the handler is later called again from the top. Each wait needs an id of its own.
 */
export interface Waits {
  /**
   * Waits until this long after the first call that got here.
   *
   * @example
   * await wait.sleep('soak', '10m')
   */
  sleep(id: string, duration: Duration): Promise<void>
  /**
   * Watches one object until `check` returns a truthy value, which is stored and returned. `check` is synchronous, and gets
   * undefined while the object does not exist. For a Secret the result is only `true`.
   *
   * @example
   * const host = await wait.until('address', { resource: Service, name }, (service) => service?.spec?.clusterIP)
   */
  until<Ref extends ResourceRef<unknown>, Value>(
    id: string,
    options: UntilOptions<Ref>,
    check: (object: DeepReadonly<BodyOf<Ref>> | undefined) => Value,
  ): Promise<
    string extends keyof BodyOf<Ref>
      ? Jsonified<Truthy<Value>>
      : 'stringData' extends keyof BodyOf<Ref>
        ? true
        : Jsonified<Truthy<Value>>
  >
  /**
   * Waits for a recurring window to be open. The step after it starts only while it is open, also on a retry.
   *
   * @example
   * await wait.window('night', { cron: '0 2 * * *', lasts: '2h', timeZone: 'Europe/Paris' })
   */
  window(id: string, options: WindowOptions): Promise<void>
  /**
   * Waits for `keelson approve <kind>/<name> <id>`. An edit of the spec voids the approval, until the next step has begun.
   *
   * @example
   * await wait.approval('go', { timeout: '7d' })
   */
  approval(id: string, options?: WaitOptions): Promise<void>
}

/** One reason for a call. */
export type Trigger =
  /** The object was edited. `paths` names the first few fields that differ, such as `spec.size`. */
  | { readonly type: 'edit'; readonly paths: readonly string[] }
  /** A child has changed, or an object in the handler's `watches`. */
  | {
      readonly type: 'child' | 'related'
      readonly kind: string
      readonly name: string
      readonly namespace?: string | undefined
    }
  /**
   * - `create`, `delete`: the object was created, or is being deleted.
   * - `start`: the operator has started, or has taken the object over from another replica.
   * - `retry`: the last attempt failed, or the retry annotation asks for a call.
   * - `requeue`, `resync`, `schedule`: the time has come that `requeueAfter`, `resync` or a timer's schedule has set.
   * - `wait`: a wait is over, or must be checked again.
   * - `trigger`, `enqueue`: `keelson trigger` or `operator.enqueue` asks for a call.
   * - `pending`: the list of unfinished change handlers has changed.
   * - `repair`: it is time to put back again what another writer keeps undoing.
   * - `event`: the call is an event handler's.
   */
  | {
      readonly type:
        | 'create'
        | 'delete'
        | 'start'
        | 'retry'
        | 'requeue'
        | 'resync'
        | 'schedule'
        | 'wait'
        | 'trigger'
        | 'enqueue'
        | 'pending'
        | 'repair'
        | 'event'
    }
