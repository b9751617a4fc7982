import type { DeepReadonly, JsonPatchOperation, KubeObject, MergePatch, Metadata } from '@keelson/patch'
import type { ApiResource, ResourceRef } from '../kube/resources.ts'
import type {
  ApplyOptions,
  DeleteCollectionOptions,
  DeleteOptions,
  GetOptions,
  ListOptions,
  PatchOptions,
  RequestOptions,
  ScopedOptions,
  WatchOptions,
  WriteOptions,
} from './client-options.ts'

/** An object to send: what the server or the client fills in may be left out. */
export type Manifest<Body = KubeObject> = {
  readonly [Key in keyof Body as Key extends 'metadata' ? never : Key]?: DeepReadonly<Body[Key]>
} & { readonly metadata?: DeepReadonly<Metadata> }

/** An object's name, or a body that holds its name and namespace. */
export type Target = string | { readonly metadata?: { readonly name?: string; readonly namespace?: string } }

export type PatchBody<Body> = MergePatch<Body> | readonly JsonPatchOperation[]

export interface ObjectList<Body> {
  readonly items: Body[]
  readonly metadata: { readonly resourceVersion: string; readonly continue?: string }
}

export interface WatchEvent<Body> {
  /** An object that leaves the selector is also `DELETED`. */
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'
  readonly object: Body
}

export interface Validation {
  readonly valid: boolean
  readonly errors: readonly string[]
  readonly warnings: readonly string[]
}

export interface SubresourceClient<Body = KubeObject> {
  /** Gives a string where the subresource is text, as `log` is. */
  get(target: Target, options?: ScopedOptions & { readonly query?: Query }): Promise<Body>
  /** Posts to the named object, as `token` and `eviction` need. */
  create(target: Target, body: Manifest<Body>, options?: WriteOptions): Promise<Body>
  replace(body: Manifest<Body>, options?: WriteOptions): Promise<Body>
  patch(target: Target, patch: PatchBody<Body>, options?: PatchOptions): Promise<Body>
  apply(body: Manifest<Body>, options?: ApplyOptions): Promise<Body>
}

export interface ResourceClient<Body = KubeObject> extends Pick<
  SubresourceClient<Body>,
  'replace' | 'patch' | 'apply'
> {
  /** What discovery says of the kind. */
  describe(): Promise<ApiResource>
  get(target: Target, options?: GetOptions): Promise<Body>
  /** As `get`, but undefined when there is no such object. */
  find(target: Target, options?: GetOptions): Promise<Body | undefined>
  /** One consistent snapshot, fetched in pages. */
  list(options?: ListOptions): Promise<ObjectList<Body>>
  /** The same objects, holding one page at a time. Throws if the snapshot expires on the way. */
  iterate(options?: Omit<ListOptions, 'limit'>): AsyncIterable<Body>
  create(body: Manifest<Body>, options?: WriteOptions): Promise<Body>
  /** Reads the object, lets `edit` change it in place, and writes the difference; on a conflict, starts over. */
  update(target: Target, edit: (body: Body) => unknown, options?: WriteOptions): Promise<Body>
  /** Gives the object's last state where the server sends it, as it does while finalizers hold the object. */
  delete(target: Target, options?: DeleteOptions): Promise<Body | undefined>
  deleteCollection(options: DeleteCollectionOptions): Promise<void>
  /** Every object as `ADDED`, then every change. It reconnects by itself and reports what it missed. */
  watch(options?: WatchOptions<Body>): Watch<Body>
  /**
   * Waits until `until` holds for the object, which is undefined while absent.
   * A string names a condition that must be True for the current generation.
   */
  waitFor(
    target: Target,
    until: string | ((body: Body | undefined) => unknown),
    options?: ScopedOptions,
  ): Promise<Body | undefined>
  /** Asks the server whether it would store the object, counting unknown fields as errors. Writes nothing. */
  validate(body: Manifest<Body>, options?: ScopedOptions): Promise<Validation>
  subresource(name: 'status'): SubresourceClient<Body>
  subresource<Part = KubeObject>(name: string): SubresourceClient<Part>
}

export interface ServerVersion {
  readonly major: string
  readonly minor: string
  readonly gitVersion: string
  readonly platform: string
}

export interface Discovery {
  /** The one kind meant. On a miss it asks the server once more before throwing a `DiscoveryError`. */
  find(ref: ResourceRef<unknown>): Promise<ApiResource>
  /** All kinds that match, leaving out groups that do not answer. With no selector, everything, loaded eagerly. */
  search(ref?: ResourceRef<unknown>, options?: { readonly allVersions?: boolean }): Promise<ApiResource[]>
  refresh(): Promise<void>
  serverVersion(): Promise<ServerVersion>
}

export type Query = Readonly<Record<string, string | number | boolean | undefined>>

export interface Watch<Body> extends AsyncIterable<WatchEvent<Body>> {
  /** When the server last sent a listing, an event or a bookmark. Undefined before the first. */
  readonly heardAt: number | undefined
  /** Lists again at once, and reports the differences. Not for a watch from a given `resourceVersion`. */
  relist(): void
}

export interface RawRequest extends RequestOptions {
  readonly method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'
  readonly path: string
  readonly query?: Query
  readonly headers?: Readonly<Record<string, string>>
  /** Sent as it is if a string or bytes, and otherwise as JSON. */
  readonly body?: unknown
}

export interface RawResponse {
  readonly status: number
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  /** Parsed if the server calls it JSON, and otherwise text. */
  readonly body: unknown
}

export interface BatchOptions {
  readonly get: GetOptions
  readonly create: WriteOptions
  readonly replace: WriteOptions
  readonly patch: PatchOptions
  readonly apply: ApplyOptions
  readonly delete: DeleteOptions
}

export type BatchResult =
  | { readonly ok: true; readonly manifest: Manifest; readonly object: KubeObject | undefined }
  | { readonly ok: false; readonly manifest: Manifest; readonly error: Error }

/** What this client did to an object. `gone` means that the server removed it at once. */
export type OwnWrite =
  | { readonly type: 'stored'; readonly resource: ApiResource; readonly object: KubeObject }
  | {
      readonly type: 'gone'
      readonly resource: ApiResource
      readonly namespace?: string
      readonly name: string
      readonly uid: string
    }

export interface Client {
  readonly server: string
  /** The namespace of the kubeconfig's context, or the Pod's own. No call assumes it. */
  readonly defaultNamespace: string
  readonly discovery: Discovery
  /** Aborts when the client is closed. */
  readonly closed: AbortSignal
  /**
   * The verbs for one kind, which is looked up on first use.
   *
   * @example
   * const map = await client.resource('v1/configmaps').get('settings', { namespace: 'default' })
   */
  resource<Body = KubeObject>(ref: ResourceRef<Body>): ResourceClient<Body>
  /** One verb on each object of a List or array of mixed kinds, in order. A failure does not stop the rest. */
  batch<Verb extends keyof BatchOptions>(
    verb: Verb,
    objects: readonly Manifest[] | { readonly items: readonly Manifest[] },
    options?: BatchOptions[Verb],
  ): Promise<BatchResult[]>
  request(request: RawRequest): Promise<RawResponse>
  /** Tells the listener of each write before the writer hears of it, which is how a cache stays ahead of its watch. */
  onWrite(listener: (write: OwnWrite) => void): () => void
  /** Ends all requests, watches and connections. */
  close(): Promise<void>
}

/** A way to prove who we are, and optionally to whom. PEM values are the text itself. */
export interface Login {
  readonly token?: string
  readonly cert?: string
  readonly key?: string
  /** When to ask again. A 401 also asks again. */
  readonly expiresAt?: Date
  /** Default: the cluster of the kubeconfig or Pod, with its CA. Only the first login can set it. */
  readonly server?: string
  readonly ca?: string
}

export type LoginFunction = (context: {
  /** Aborts when the login takes too long or the client closes. */
  readonly signal: AbortSignal
  /** What the server has just refused, if that is why we ask. */
  readonly rejected: Login | undefined
}) => Login | Promise<Login>
