import { ApiError, type Client, DiscoveryError, KeelsonError, messageOf } from '@keelson/contracts'
import type { FaultProxy } from '@keelson/control-plane'
import { guardPatch, type KubeObject } from '@keelson/patch'
import { entriesOf } from '@keelson/patch/internal'
import type { Given } from '../scenario.ts'
import { type Chore, choresFor, choresToEmpty } from './chores.ts'
import { addressOf, isWrite } from './writes.ts'

const FIELD_MANAGER = 'keelson-verify'

/** Owns the objects on the control plane: those of every kind that the scenario or the operator has written to. */
export class Sandbox {
  readonly client: Client
  readonly proxy: FaultProxy
  /** An API version of each kind, by group and plural. */
  readonly #kinds = new Map<string, { readonly apiVersion: string; readonly plural: string }>()
  /** The uids of the objects that the control plane came with. */
  readonly #builtIn = new Set<string | undefined>()
  #requestsSeen = 0

  constructor(client: Client, proxy: FaultProxy) {
    this.client = client
    this.proxy = proxy
  }

  /** Applies a manifest as `kubectl apply --server-side` does, and creates its namespace if that is missing. */
  async apply(manifest: Given, { dryRun = false } = {}): Promise<void> {
    const { apiVersion, kind, metadata } = manifest
    const api = this.client.resource({ apiVersion, kind })
    const { plural, namespaced } = await api.describe()
    this.#track(apiVersion, plural)
    if (namespaced && metadata.namespace && !(await this.client.resource('v1/namespaces').find(metadata.namespace)))
      await this.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: metadata.namespace } })
    await api.apply(manifest, { fieldManager: FIELD_MANAGER, force: true, dryRun })
  }

  async delete({ apiVersion, kind, metadata: { name, namespace } }: Given): Promise<void> {
    const options = { namespace, propagationPolicy: 'Background' } as const
    await this.client.resource({ apiVersion, kind }).delete(name, options).catch(ignoreRace)
  }

  async annotate(object: KubeObject, key: string, value: string): Promise<void> {
    await this.#do({ object, type: 'patch', patch: { metadata: { annotations: { [key]: value } } } })
  }

  async list(): Promise<KubeObject[]> {
    const { requests } = this.proxy
    for (const { apiVersion, plural } of requests
      .slice(this.#requestsSeen)
      .filter(isWrite)
      .flatMap((write) => addressOf(write) ?? []))
      this.#track(apiVersion, plural)
    this.#requestsSeen = requests.length
    const lists = await Promise.all(
      [...this.#kinds.values()].map((ref) => this.client.resource(ref).list().catch(ignoreRace)),
    )
    const objects = lists.flatMap((list) => list?.items ?? [])
    for (const object of objects)
      if (entriesOf(object)[0] && entriesOf(object).every(({ manager }) => manager === 'kube-apiserver'))
        this.#builtIn.add(object.metadata.uid)
    return objects.filter(({ metadata }) => !this.#builtIn.has(metadata.uid))
  }

  /** Does what Kubernetes' controllers would do with these objects. Returns whether there was anything to do. */
  async tidy(objects: readonly KubeObject[]): Promise<boolean> {
    const uids = new Set([...this.#builtIn, ...objects.map(({ metadata }) => metadata.uid)])
    // An owner may be of a kind that is not listed, or may have been created since its kind was.
    for (const { metadata } of objects)
      for (const { apiVersion, kind, name, uid } of metadata.ownerReferences?.filter((owner) => !uids.has(owner.uid)) ??
        []) {
        const api = this.client.resource({ apiVersion, kind })
        const owner = await api.find(
          name,
          (await api.describe()).namespaced ? { namespace: metadata.namespace ?? 'default' } : {},
        )
        if (owner?.metadata.uid === uid) uids.add(uid)
      }
    const chores = choresFor(objects, uids)
    await Promise.all(chores.map((chore) => this.#do(chore)))
    return chores.length > 0
  }

  async empty(): Promise<void> {
    for (let round = 0, objects = await this.list(); objects.length > 0; round++, objects = await this.list()) {
      if (round === 50)
        throw new KeelsonError(`${objects[0]?.kind} ${objects[0]?.metadata.name} cannot be removed between runs.`)
      await Promise.all(choresToEmpty(objects).map((chore) => this.#do(chore))).catch((cause: unknown) => {
        throw new KeelsonError(`The cluster cannot be emptied between runs: ${messageOf(cause)}`, { cause })
      })
    }
  }

  #track(apiVersion: string, plural: string): void {
    const key = `${apiVersion.replace(/[^/]+$/, '')}${plural}`
    if (!this.#kinds.has(key)) this.#kinds.set(key, { apiVersion, plural })
  }

  async #do(chore: Chore): Promise<void> {
    const { object } = chore
    const api = this.client.resource({ apiVersion: object.apiVersion, kind: object.kind })
    const { uid } = object.metadata
    if (chore.type === 'patch') await api.patch(object, guardPatch(chore.patch, object)).catch(ignoreRace)
    else if (chore.type === 'status')
      await api.subresource('status').patch(object, guardPatch(chore.patch, object)).catch(ignoreRace)
    else if (chore.type === 'finalize')
      await api
        .subresource('finalize')
        .replace({ ...object, spec: {} })
        .catch(ignoreRace)
    else await api.delete(object, { propagationPolicy: 'Background', preconditions: { uid } }).catch(ignoreRace)
  }
}

/** The object has gone or changed meanwhile, or the operator has written to a kind that does not exist. */
function ignoreRace(error: unknown): undefined {
  if (error instanceof DiscoveryError || (error instanceof ApiError && [404, 409].includes(error.code)))
    return undefined
  throw error
}
