// One apply of a set: list, widen the inventory, apply in waves, prune, narrow the inventory.

import { type Inventory, sleep, systemClock } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { converge } from './converge.ts'
import { contains, inventoryOf, type Place, placesIn } from './inventory.ts'
import { pathOf, provenMark, refOf } from './marks.ts'
import { type Listing, listMembers } from './members.ts'
import { inParallel, inWaves } from './parallel.ts'
import { kindDefinedBy, kindOf, prune, resultOf } from './prune.ts'
import type { Body, ChildResult, InventoryStore, Run } from './types.ts'
import { isWanted, prepare, type Refused, type Wanted } from './wanted.ts'

interface Survey {
  readonly entries: readonly (Wanted | Refused)[]
  readonly listings: readonly Listing[]
  /** By path. */
  readonly members: ReadonlyMap<string, Body>
  readonly inventory: Inventory | undefined
}

const placeOf = ({ ref, resource }: Wanted): Place => ({
  apiVersion: resource.apiVersion,
  kind: resource.kind,
  namespace: ref.namespace,
})
const isActive = (entry: Wanted | Refused): entry is Wanted => isWanted(entry) && !entry.policy.hold
const needsFinalizer = ({ owner }: Run, mark: { owned?: true; keep?: true } | undefined): boolean =>
  owner !== undefined && !mark?.owned && !mark?.keep

export async function applyChildren(
  run: Run,
  store: InventoryStore,
  children: readonly unknown[],
): Promise<ChildResult[]> {
  const done = new Map<string, ChildResult>()
  let survey = await surveyAndWiden(run, store, await store.read(), children)
  for (const rank of [0, 1, 2]) {
    const wave = inWaves(survey.entries.filter(isActive), ({ ref }) => kindOf(ref))[rank] ?? []
    const { members } = survey
    await inParallel(wave, run.parallelism, async (wanted) => {
      const path = pathOf(wanted.ref)
      done.set(path, await resultOf(run, wanted.ref, converge(run, wanted, members.get(path))))
    })
    if (rank === 0 && (await awaitNewKinds(run, survey, [...done.values()])))
      survey = await surveyAndWiden(run, store, survey.inventory, children)
  }

  const { entries, listings, members } = survey
  const declared = entries.map((entry): ChildResult => {
    if (!isWanted(entry)) return entry.result
    return done.get(pathOf(entry.ref)) ?? { ...entry.ref, action: 'held', object: members.get(pathOf(entry.ref)) }
  })
  const results = run.dryRun ? declared.map((result) => unlessPremature(result, declared)) : declared
  const paths = entries.map((entry) => (isWanted(entry) ? pathOf(entry.ref) : entry.path))
  const named = new Set(paths)
  const unwanted = [...members].flatMap(([path, member]) => (named.has(path) ? [] : [member]))
  const unlisted = listings.flatMap(({ place, failure }) =>
    failure && placesIn(survey.inventory).some((old) => isEqual(old, place)) ? failure : [],
  )
  const isMissingOne = results.some(({ action }, index) => action === 'failed' && !members.has(paths[index] ?? ''))
  // A child that cannot be told could be any of them.
  const mayPrune =
    !named.has(undefined) && (run.prune === 'always' || !isMissingOne) && (run.mayPrune?.(results) ?? true)
  const pruned = mayPrune
    ? await prune(
        run,
        unwanted,
        results.flatMap(({ object }) => object ?? []),
      )
    : unwanted.map((object): ChildResult => ({ ...refOf(object), action: 'spared', object }))

  if (mayPrune && !run.dryRun) await narrow(run, store, survey, pruned)
  return [...results, ...pruned, ...unlisted]
}

async function surveyAndWiden(
  run: Run,
  store: InventoryStore,
  stored: Inventory | undefined,
  children: readonly unknown[],
): Promise<Survey> {
  const prepared = await prepare(run, children)
  const widen = (wanted: readonly Wanted[]): Inventory | undefined =>
    inventoryOf(
      [...placesIn(stored), ...wanted.map(placeOf)],
      stored?.unowned === true || wanted.some(({ mark }) => needsFinalizer(run, mark)),
    )
  // Listing comes first, so that a place which we may not even look at never enters the inventory.
  const listings = await listMembers(run, placesIn(widen(prepared.filter(isActive))))
  const unlisted = listings.filter(({ failure }) => failure)
  const entries = prepared.map((entry) => {
    const failure = isActive(entry) ? unlisted.find(({ place }) => contains(place, placeOf(entry)))?.failure : undefined
    if (!failure || !isWanted(entry)) return entry
    return { path: pathOf(entry.ref), result: { ...failure, ...entry.ref } }
  })
  const inventory = widen(entries.filter(isActive))
  if (!run.dryRun && !isEqual(inventory, stored)) await store.write(inventory)
  const members = new Map(
    listings.flatMap((listing) => listing.members.map((member) => [pathOf(refOf(member)), member] as const)),
  )
  return { entries, listings, members, inventory }
}

const NEW_KIND_PATIENCE_MS = 10_000

/**
 * Whether a CRD of this set may have made an unknown kind known. Discovery is what must show it, which can be a moment
 * after the CRD is Established. If that takes too long, the children of that kind fail, and are tried again.
 */
async function awaitNewKinds(run: Run, { entries }: Survey, applied: readonly ChildResult[]): Promise<boolean> {
  const defined = applied.flatMap(({ kind, object }) =>
    kind === 'CustomResourceDefinition' && object ? kindDefinedBy(object) : [],
  )
  const awaited = entries.flatMap((entry) =>
    !isWanted(entry) && entry.result.reason === 'ChildKindUnknown' && defined.includes(kindOf(entry.result))
      ? entry.result
      : [],
  )
  if (run.dryRun || awaited.length === 0) return false
  const deadline = systemClock.now() + NEW_KIND_PATIENCE_MS
  for (const { apiVersion, kind } of awaited) {
    const isServed = (): Promise<boolean> =>
      run.client.discovery.find({ apiVersion, kind }).then(
        () => true,
        () => false,
      )
    while (systemClock.now() < deadline && !(await isServed())) await sleep(systemClock, 100, run.signal)
  }
  return true
}

/** A dry run cannot try a child whose namespace or CRD the same set has yet to create. */
function unlessPremature(result: ChildResult, all: readonly ChildResult[]): ChildResult {
  const { apiVersion, kind, namespace, name, reason } = result
  const provides = ({ action, object, ...other }: ChildResult): boolean => {
    if (action !== 'created') return false
    if (other.kind === 'Namespace') return other.name === namespace && reason === 'ChildFailed'
    return reason === 'ChildKindUnknown' && kindDefinedBy(object) === kindOf(result)
  }
  return result.action === 'failed' && all.some(provides)
    ? { apiVersion, kind, namespace, name, action: 'created' }
    : result
}

async function narrow(
  run: Run,
  store: InventoryStore,
  { entries, listings, inventory }: Survey,
  pruned: readonly ChildResult[],
): Promise<void> {
  const active = entries.filter(isActive)
  const gone = new Set(
    pruned.flatMap(({ action, object }) => (action === 'pruned' || action === 'waiting' ? [object?.metadata.uid] : [])),
  )
  const needed = (found: readonly Listing[]): Inventory | undefined => {
    const left = found.map((listing) => ({
      ...listing,
      members: listing.members.filter(({ metadata }) => !gone.has(metadata.uid)),
    }))
    const isInUse = (place: Place): boolean =>
      active.some((wanted) => contains(place, placeOf(wanted))) ||
      left.some((listing) => contains(listing.place, place) && (listing.failure ?? listing.members.length > 0))
    const wantedPaths = new Set(active.map(({ ref }) => pathOf(ref)))
    const hasUnowned =
      active.some(({ mark }) => needsFinalizer(run, mark)) ||
      left.some(
        ({ failure, members }) =>
          (failure && inventory?.unowned) ||
          members.some(
            (member) => !wantedPaths.has(pathOf(refOf(member))) && needsFinalizer(run, provenMark(run, member)),
          ),
      )
    return inventoryOf(placesIn(inventory).filter(isInUse), hasUnowned)
  }
  if (isEqual(needed(listings), inventory)) return
  // A cache may not show a child yet whose creation seemed to fail. Forgetting its place would lose it for good.
  const confirmed = needed(run.members ? await listMembers(run, placesIn(inventory), true) : listings)
  if (!isEqual(confirmed, inventory)) await store.write(confirmed)
}
