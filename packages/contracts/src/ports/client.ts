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

/** An object to send to the API server. You may leave out the fields that the server or the client fills in. */
export type Manifest<Body = KubeObject> = {
  readonly [Key in keyof Body as Key extends 'metadata' ? never : Key]?: DeepReadonly<Body[Key]>
} & { readonly metadata?: DeepReadonly<Metadata> }

/** An object's name, or a body that holds its name and namespace. */
export type Target = string | { readonly metadata?: { readonly name?: string; readonly namespace?: string } }

export type PatchBody<Body> = MergePatch<Body> | readonly JsonPatchOperation[]

/** The result of `list`. */
export interface ObjectList<Body> {
  readonly items: Body[]
  readonly metadata: { readonly resourceVersion: string; readonly continue?: string }
}

/** One change that a watch reports. */
export interface WatchEvent<Body> {
  /** The type is also `DELETED` when an object still exists but no longer matches the selector. */
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'
  /** The object after the change. For a deletion, its last state. */
  readonly object: Body
}

export interface Validation {
  /** Whether the API server would store the object. */
  readonly valid: boolean
  readonly errors: readonly string[]
  readonly warnings: readonly string[]
}

export interface SubresourceClient<Body = KubeObject> {
  /** Reads the subresource. Returns a string if the subresource is text, as `log` is. */
  get(target: Target, options?: ScopedOptions & { readonly query?: Query }): Promise<Body>
  /** Sends a POST to the subresource of the target object, as `token` and `eviction` require. */
  create(target: Target, body: Manifest<Body>, options?: WriteOptions): Promise<Body>
  /** Replaces the whole object. If the body has a `resourceVersion`, it must still be the current one. */
  replace(body: Manifest<Body>, options?: WriteOptions): Promise<Body>
  /**
   * Sends a JSON merge patch, in which null removes a field. An array is sent as a JSON Patch.
   *
   * @example
   * await maps.patch('settings', { data: { visits: '1' } }, { namespace })
   */
  patch(target: Target, patch: PatchBody<Body>, options?: PatchOptions): Promise<Body>
  /** Creates or updates the object by server-side apply. */
  apply(body: Manifest<Body>, options?: ApplyOptions): Promise<Body>
}

/** The verbs for one kind, as `client.resource` returns them. */
export interface ResourceClient<Body = KubeObject> extends Pick<
  SubresourceClient<Body>,
  'replace' | 'patch' | 'apply'
> {
  /** Looks up the kind in API discovery. */
  describe(): Promise<ApiResource>
  /** Reads one object. Rejects with an `ApiError` if it does not exist. */
  get(target: Target, options?: GetOptions): Promise<Body>
  /** Like `get`, but returns undefined if the object does not exist. */
  find(target: Target, options?: GetOptions): Promise<Body | undefined>
  /** Lists the objects as one consistent snapshot, which the client fetches in pages. */
  list(options?: ListOptions): Promise<ObjectList<Body>>
  /**
   * Yields the same objects as `list`, but keeps only one page in memory at a time. Throws if the snapshot expires
   * before the last page.
   */
  iterate(options?: Omit<ListOptions, 'limit'>): AsyncIterable<Body>
  /** Creates an object. Rejects with an `ApiError` whose `isAlreadyExists` is true if the name is taken. */
  create(body: Manifest<Body>, options?: WriteOptions): Promise<Body>
  /**
   * Reads the object, lets `edit` change it in place, and writes the difference. On a conflict, starts again with a
   * fresh read.
   */
  update(target: Target, edit: (body: Body) => unknown, options?: WriteOptions): Promise<Body>
  /** Deletes the object. Returns its last state if the server sends that, as it does while finalizers remain. */
  delete(target: Target, options?: DeleteOptions): Promise<Body | undefined>
  /** Deletes all the objects that match a selector. */
  deleteCollection(options: DeleteCollectionOptions): Promise<void>
  /**
   * Reports every existing object as `ADDED`, and then every change. The watch reconnects by itself, and reports the
   * changes that it missed in the meantime.
   */
  watch(options?: WatchOptions<Body>): Watch<Body>
  /**
   * Waits until the function `until` returns a truthy value for the object. The function receives undefined while the
   * object does not exist.
   *
   * If `until` is a string, waits until the condition of that type is True for the object's current generation.
   */
  waitFor(
    target: Target,
    until: string | ((body: Body | undefined) => unknown),
    options?: ScopedOptions,
  ): Promise<Body | undefined>
  /** Asks the server, with a dry run, whether it would store the object. Unknown fields count as errors. */
  validate(body: Manifest<Body>, options?: ScopedOptions): Promise<Validation>
  /** Returns the verbs for a subresource, such as `status` or `scale`. */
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
  /**
   * Resolves a reference to exactly one kind. If that fails, refreshes discovery and tries once more before throwing a
   * `DiscoveryError`.
   */
  find(ref: ResourceRef<unknown>): Promise<ApiResource>
  /**
   * Returns all kinds that match, leaving out API groups that do not respond. Without a selector, loads every API group
   * and returns all kinds.
   */
  search(ref?: ResourceRef<unknown>, options?: { readonly allVersions?: boolean }): Promise<ApiResource[]>
  /** Asks the API server for its kinds again. */
  refresh(): Promise<void>
  /** Returns the API server's version. */
  serverVersion(): Promise<ServerVersion>
}

export type Query = Readonly<Record<string, string | number | boolean | undefined>>

/** The events of a watch. Read them with `for await`. */
export interface Watch<Body> extends AsyncIterable<WatchEvent<Body>> {
  /**
   * When the server last sent a list, an event or a bookmark, in milliseconds since the epoch. Undefined until the
   * first of them arrives.
   */
  readonly heardAt: number | undefined
  /**
   * Lists the objects again now, and reports the differences as events. Throws if the watch was started from a given
   * `resourceVersion`.
   */
  relist(): void
}

export interface RawRequest extends RequestOptions {
  /** Default: `GET`. */
  readonly method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'
  /** The percent-encoded path, such as `/version`. */
  readonly path: string
  readonly query?: Query
  readonly headers?: Readonly<Record<string, string>>
  /** The request body. A string or bytes are sent unchanged. Any other value is sent as JSON. */
  readonly body?: unknown
}

export interface RawResponse {
  readonly status: number
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  /** The response body: parsed if its content type is JSON, and otherwise text. */
  readonly body: unknown
}

/** The options that `client.batch` takes for each verb. */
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

/**
 * The result of a write by this client. The type is `stored` if the object exists after the write, and `gone` if the
 * server removed the object at once.
 */
export type OwnWrite =
  | { readonly type: 'stored'; readonly resource: ApiResource; readonly object: KubeObject }
  | {
      readonly type: 'gone'
      readonly resource: ApiResource
      readonly namespace?: string
      readonly name: string
      readonly uid: string
    }

/** A client for any kind in one cluster. Handlers get one as `client`, and `createClient` makes one. */
export interface Client {
  /** The URL of the API server. */
  readonly server: string
  /** The namespace of the kubeconfig's context, or of the Pod. No call uses this namespace unless you pass it. */
  readonly defaultNamespace: string
  /** Looks up the kinds that the API server serves. */
  readonly discovery: Discovery
  /** Aborts when the client is closed. */
  readonly closed: AbortSignal
  /**
   * Returns a client for one kind. The kind is looked up in API discovery on first use.
   *
   * @example
   * const map = await client.resource('v1/configmaps').get('settings', { namespace: 'default' })
   */
  resource<Body = KubeObject>(ref: ResourceRef<Body>): ResourceClient<Body>
  /**
   * Runs one verb on each object of an array or a List, in order. The objects may be of different kinds. A failure on
   * one object does not stop the rest.
   */
  batch<Verb extends keyof BatchOptions>(
    verb: Verb,
    objects: readonly Manifest[] | { readonly items: readonly Manifest[] },
    options?: BatchOptions[Verb],
  ): Promise<BatchResult[]>
  /** Sends any other request. Rejects with an `ApiError` if the API server refuses it. */
  request(request: RawRequest): Promise<RawResponse>
  /**
   * Calls the listener after each write by this client, before the write's promise resolves. A cache uses this to show
   * a write before its watch delivers it. Returns a function that removes the listener.
   */
  onWrite(listener: (write: OwnWrite) => void): () => void
  /** Ends all requests, watches and connections. */
  close(): Promise<void>
}

/** Credentials for the API server, and optionally its address. `cert`, `key` and `ca` are PEM text, not paths. */
export interface Login {
  /** A bearer token. */
  readonly token?: string
  /** A client certificate, which also needs `key`. */
  readonly cert?: string
  /** The private key of `cert`. */
  readonly key?: string
  /** The user name for basic authentication, which also needs `password`. A token takes precedence. */
  readonly username?: string
  /** The password for `username`. */
  readonly password?: string
  /** Skips the check of the server's certificate. Only the first login can set it. Default: false. */
  readonly insecure?: boolean
  /** When the client should call the login function again. A 401 response also makes the client call it again. */
  readonly expiresAt?: Date
  /**
   * The URL of the API server. Only the first login can set it.
   * Default: the cluster of the kubeconfig or the Pod, with that cluster's CA.
   */
  readonly server?: string
  /** The CA that has signed the certificate of `server`. Default: the system's store. */
  readonly ca?: string
}

export type LoginFunction = (context: {
  /** Aborts when the login takes too long or the client closes. */
  readonly signal: AbortSignal
  /** The credentials that the server has just rejected, if a 401 is the reason for this call. */
  readonly rejected: Login | undefined
}) => Login | Promise<Login>
