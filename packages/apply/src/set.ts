import {
  checkChoice,
  checkCount,
  checkOptions,
  type Client,
  ConfigError,
  type Inventory,
  KeelsonError,
  type ObservedChildren,
  StopError,
} from '@keelson/contracts'
import { hasFinalizer, ownerReferenceTo } from '@keelson/patch'
import { applyChildren } from './apply.ts'
import { finalizeChildren } from './finalize.ts'
import { SetHistory } from './history.ts'
import { inventoryOf, type Scope, scopesIn } from './inventory.ts'
import { pathOf, provenMark, refOf, shortHash } from './marks.ts'
import { listMembers, observed } from './members.ts'
import { wasOrphaned } from './orphaning.ts'
import { needsFinalizer } from './snapshot.ts'
import { defaultStore, ownerApi } from './stores.ts'
import type {
  ApplyCallOptions,
  ApplyReport,
  ApplySet,
  ApplySetOptions,
  ChildResult,
  Run,
  SetContext,
  SetOptions,
} from './types.ts'

const OPTIONS: readonly (keyof ApplySetOptions)[] = [
  'id',
  'owner',
  'name',
  'namespace',
  'otherNamespaces',
  'clusterScoped',
  'prune',
  'parallelism',
  'digestKey',
  'formerly',
  'inherit',
  'signal',
]

/**
 * Creates an apply set, which creates, updates and prunes objects so that they match a list of manifests. Do not run
 * two calls on the same set concurrently.
 *
 * @example
 * const set = createApplySet(client, { id: 'monitoring', namespace: 'ops' })
 * const { failures } = await set.apply(manifests)
 */
export function createApplySet(client: Client, options: ApplySetOptions): ApplySet {
  checkOptions(options, OPTIONS, 'createApplySet')
  return openApplySet(client, options)
}

/** Rebuilds an inventory that has been lost, from the members that exist in these scopes. */
export async function findInventory(
  client: Client,
  options: SetOptions,
  scopes: readonly Scope[],
): Promise<Inventory | undefined> {
  const set = contextOf(client, options)
  const members = (await listMembers(set, scopes, { declared: scopes })).flatMap((listing) => listing.members)
  return inventoryOf(
    members.map(({ apiVersion, kind, metadata: { namespace } }) => ({ apiVersion, kind, namespace })),
    members.some((member) => needsFinalizer(set, provenMark(set, member))),
  )
}

export function openApplySet(client: Client, options: SetOptions): ApplySet {
  const set = contextOf(client, options)
  const store = set.inventory ?? defaultStore(set)

  async function apply(children: unknown, dryRun: boolean, call: ApplyCallOptions = {}): Promise<ApplyReport> {
    if (!Array.isArray(children)) throw new ConfigError('The children must be an array. An empty one prunes them all.')
    checkOptions(call, ['mayPrune', 'reportReadiness'], 'apply')
    const run: Run = { ...set, ...call, dryRun, checkOwner: ownerCheck(set) }
    const write: typeof store.write = async (inventory) => {
      // An inventory that needs no finalizer does no harm on an owner that is being deleted.
      if (!run.members || inventory?.unowned || set.signal?.aborted) await run.checkOwner()
      await store.write(inventory)
    }
    return reportOf(await applyChildren(run, { read: () => store.read(), write }, children))
  }

  return {
    async list(): Promise<ObservedChildren> {
      const inventory = await store.read()
      return observed(set, await listMembers(set, scopesIn(inventory)), inventory)
    },
    apply: (children, call) => apply(children, false, call),
    plan: (children) => apply(children, true),
    async finalize(): Promise<ApplyReport> {
      const live = set.owner && (await ownerApi(set).find(set.owner, { metadataOnly: true, signal: set.signal }))
      if (set.owner && live?.metadata.uid === set.parent && !live.metadata.deletionTimestamp)
        throw new KeelsonError('The owner is not being deleted. To prune all its children, apply an empty list.')
      const asksFor = (name: string): boolean =>
        [set.owner, live].some((owner) => hasFinalizer(owner?.metadata?.finalizers, name))
      const isOrphaning =
        [set.owner, live].some((owner) => owner?.metadata?.uid === set.parent && wasOrphaned(set, owner)) ||
        (asksFor('foregroundDeletion') ? false : undefined)
      return reportOf(
        await finalizeChildren({ ...set, dryRun: false, checkOwner: async () => set.signal?.throwIfAborted() }, store, {
          isOrphaning,
          isOwnerGone: set.owner !== undefined && live?.metadata.uid !== set.parent,
        }),
      )
    },
  }
}

function reportOf(results: readonly ChildResult[]): ApplyReport {
  return { results, failures: results.filter(({ action }) => action === 'failed') }
}

function contextOf(client: Client, options: SetOptions): SetContext {
  const { id, owner, name = 'keelson', namespace = owner?.metadata?.namespace, parallelism = 8 } = options
  if (typeof id !== 'string' || id === '') throw new ConfigError("An apply set needs an id, such as 'monitoring'.")
  if (!/^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/.test(name))
    throw new ConfigError(`The name '${name}' of an apply set must be a lower-case DNS name.`)
  if (!owner && !namespace)
    throw new ConfigError("An apply set with no owner needs a 'namespace' to keep its inventory in.")
  checkCount(parallelism, 1, 'The parallelism of an apply set')
  checkChoice(options.prune, ['safely', 'always'], "'prune' of an apply set")
  // Whoever may create a cluster-scoped owner is not confined to a namespace, so by default neither are its children.
  const isUnconfined = owner !== undefined && !owner.metadata?.namespace
  const { otherNamespaces = isUnconfined, clusterScoped = isUnconfined } = options
  const ownerPath = pathOf(owner ? refOf(owner) : { kind: 'set', namespace, name: id })
  const parent = owner ? ownerReferenceTo(owner).uid : shortHash(`${name} ${ownerPath}`, 20)
  const { history = new SetHistory() } = options
  return {
    ...options,
    history,
    provenMarks: new WeakMap(),
    client,
    name,
    namespace,
    parallelism,
    otherNamespaces,
    clusterScoped,
    ownerPath,
    parent,
  }
}

/**
 * Creates the `checkOwner` of a run, which reads the owner from the API server. The owner that we were given may be
 * stale, because the watch event for a child can arrive before the event for the owner's deletion.
 */
function ownerCheck(set: SetContext): Run['checkOwner'] {
  const { owner, signal } = set
  let checked: Promise<void> | undefined
  async function readOwner(): Promise<void> {
    if (!owner) return
    const live = await ownerApi(set).find(owner, { metadataOnly: true, signal })
    if (live?.metadata.uid === set.parent && !live.metadata.deletionTimestamp) return
    throw new StopError(
      'deleted',
      `The ${owner.kind} '${owner.metadata?.name}' is being deleted, so nothing is applied for it.`,
    )
  }
  return async (again) => {
    signal?.throwIfAborted()
    await (checked = again && checked ? checked.then(readOwner) : (checked ?? readOwner()))
  }
}
