import type { ChildManifest, ChildPolicy, Client, Readiness } from '@keelson/contracts'
import type { JsonObject, KubeObject } from '@keelson/patch'
import type { AnyMemo, Operation, PendingHandler, UserInfo } from '@keelson/registry'
import type { Sketch } from './fake-objects.ts'
import type { LogLine } from './logs.ts'

/** The options of `callHandler`, which describe the situation that the handler is called in. */
export interface CallOptions {
  /** The object before the change, for update, field, validate and mutate handlers. Required for update handlers. */
  readonly before?: Sketch
  /** The children that already exist, for a generate handler. Default: none. */
  readonly children?: readonly Sketch[]
  /** The objects that the handler can read through `cache`, and from which the indexes are built. Default: none. */
  readonly objects?: readonly Sketch[]
  /**
   * The results of the steps that an earlier attempt has finished, by step id. These steps do not run again. Pass the
   * `steps` of an earlier `CallResult` to simulate a retry. Default: none.
   */
  readonly steps?: Readonly<Record<string, unknown>>
  /**
   * The waits that are over, by id, each with its result or `true`. Any other `wait.until` looks at `objects`.
   * Default: none.
   */
  readonly waits?: Readonly<Record<string, unknown>>
  /** How many attempts have failed before this call. Default: 0. */
  readonly retry?: number
  /** The unfinished change handlers, for a reconcile, status or generate handler. Default: none. */
  readonly pending?: readonly PendingHandler[]
  /** Values that are added to a copy of the operator's `memo`, replacing those with the same key. Default: none. */
  readonly memo?: AnyMemo
  /** A stand-in for the client. Default: none, so that a handler which uses `client` fails the test. */
  readonly client?: Client
  /** For validate and mutate handlers. Default: UPDATE if there is a `before`, and otherwise CREATE. */
  readonly operation?: Operation
  /** Who has made the request, for validate and mutate handlers. Default: a test user. */
  readonly userInfo?: Partial<UserInfo>
}

/** What one call of a handler has done, as `callHandler` returns it. */
export interface CallResult {
  /**
   * How the call ended:
   * - `success`: the handler returned, or threw an error that `errors: 'ignored'` covers.
   * - `skipped`: the handler was not called, because its filters do not match or what it watches has not changed.
   * - `waiting`: the handler has reached a wait that is not over.
   * - `retry`: the handler threw, and would be called again.
   * - `failed`: the handler threw, and would not be retried.
   * - `denied`: a validate or mutate handler denied the request.
   */
  readonly outcome: 'success' | 'skipped' | 'retry' | 'failed' | 'denied' | 'waiting'
  /** The ids of the waits in which the call has ended. */
  readonly waits: readonly string[]
  /** Why the call has failed or was denied. */
  readonly error: unknown
  /** The handler's edits, combined into one merge patch. */
  readonly patch: JsonObject
  /** The object after the patch and the returned status have been applied. */
  readonly body: KubeObject
  /** The status that a level-triggered handler returned. */
  readonly status: JsonObject | undefined
  /** The manifests of the children that a generate handler returned, without the policies that `child()` adds. */
  readonly children: readonly ChildManifest[] | undefined
  /**
   * Each child's policy, under `Kind/name`, or `Kind/namespace/name` if its manifest has a namespace. `dependsOn` lists
   * such keys.
   */
  readonly policies: Readonly<
    Record<string, Omit<ChildPolicy, 'dependsOn'> & { readonly dependsOn?: readonly string[] }>
  >
  /** The readiness that a level-triggered handler returned. */
  readonly ready: Readiness | undefined
  /** The shortest delay that the handler passed to `requeueAfter`, in milliseconds. */
  readonly requeueAfter: number | undefined
  /** The results of the finished steps, by id. Pass them as the option `steps` to test a retry. */
  readonly steps: Readonly<Record<string, unknown>>
  /** The Kubernetes Events that the handler has posted. */
  readonly events: readonly { readonly type: 'Normal' | 'Warning'; readonly reason: string; readonly message: string }[]
  /** The warnings that a validate or mutate handler has given to the requester. */
  readonly warnings: readonly string[]
  /** The lines that the handler has logged. */
  readonly logs: readonly LogLine[]
}
