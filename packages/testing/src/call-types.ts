import type { ChildManifest, Client, Readiness } from '@keelson/contracts'
import type { JsonObject, KubeObject } from '@keelson/patch'
import type { AdmissionHandler, AnyMemo, Handler, Operation, PendingHandler, UserInfo } from '@keelson/registry'
import type { LogLine } from './logs.ts'
import type { Sketch } from './world.ts'

export interface CallOptions {
  /** The object as it was, for update, field, validate and mutate handlers. */
  readonly before?: Sketch
  /** Those that exist, for a generate handler. */
  readonly children?: readonly Sketch[]
  /** What `cache` and the operator's indexes hold. */
  readonly objects?: readonly Sketch[]
  /** The results of the steps that an earlier attempt has finished, as in a result's `steps`. */
  readonly steps?: Readonly<Record<string, unknown>>
  readonly retry?: number
  /** The unfinished change handlers, for a reconcile, status or generate handler. Default: none. */
  readonly pending?: readonly PendingHandler[]
  /** Laid over the operator's. */
  readonly memo?: AnyMemo
  readonly client?: Client
  /** For validate and mutate handlers. Default: UPDATE if there is a `before`, and otherwise CREATE. */
  readonly operation?: Operation
  readonly userInfo?: Partial<UserInfo>
}

export interface CallResult {
  /** `skipped`: its filters do not match. `retry`: it threw, and would be called again. `denied` is for admission. */
  readonly outcome: 'success' | 'skipped' | 'retry' | 'failed' | 'denied'
  readonly error: unknown
  /** The merge patch that its edits come to. */
  readonly patch: JsonObject
  /** With the patch and the returned status. */
  readonly body: KubeObject
  /** What a level-triggered handler has declared. The children are manifests, without their policies. */
  readonly status: JsonObject | undefined
  readonly children: readonly ChildManifest[] | undefined
  readonly ready: Readiness | undefined
  /** In milliseconds. */
  readonly requeueAfter: number | undefined
  readonly steps: Readonly<Record<string, unknown>>
  readonly events: readonly { readonly type: 'Normal' | 'Warning'; readonly reason: string; readonly message: string }[]
  readonly warnings: readonly string[]
  readonly logs: readonly LogLine[]
}

export type Callable = Handler | AdmissionHandler
/** A result, while it is being gathered. */
export type Findings = {
  -readonly [Key in keyof CallResult]: CallResult[Key] extends readonly (infer Item)[] ? Item[] : CallResult[Key]
}
