// The steps of one `apply`: list the existing children, widen the inventory, apply the desired children in order, prune
// the others, and narrow the inventory.

import type { Inventory } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { converge } from './converge.ts'
import { type DesiredChild, isDesired, type RejectedChild } from './desired.ts'
import { scopesIn } from './inventory.ts'
import { kindOf } from './kinds.ts'
import { dependenciesIn, pathOf, refOf } from './marks.ts'
import { assumeCreatedInDryRun, awaitNewKinds } from './new-kinds.ts'
import { isRunning } from './once.ts'
import { pathOfEntry } from './order.ts'
import { inParallel, waveOf } from './parallel.ts'
import { resultOf } from './prune.ts'
import { remark } from './remark.ts'
import { isActive, listAndWiden, narrow, type Snapshot, storeSuccesses } from './snapshot.ts'
import { withStoredWaits } from './stored-waits.ts'
import { pruneInOrder } from './teardown.ts'
import type { ChildResult, InventoryStore, Run, Unreadiness } from './types.ts'
import { resultWithoutRequest, stillRunning, unreadinessOf } from './waits.ts'

export async function applyChildren(
  run: Run,
  given: InventoryStore,
  children: readonly unknown[],
): Promise<ChildResult[]> {
  const store = withStoredWaits(given)
  const { snapshot, results, waits } = await applyDeclared(run, store, children)
  if (!run.dryRun) await store.storeWaits(waits)
  const { entries, listings, members, inventory } = snapshot
  const paths = entries.map((entry) => (isDesired(entry) ? pathOf(entry.ref) : entry.path))
  const named = new Set(paths)
  const undeclared = [...members].flatMap(([path, member]) => (named.has(path) ? [] : [member]))
  const unlisted = listings.flatMap(({ scope, failure }) =>
    failure && scopesIn(inventory).some((old) => isEqual(old, scope)) ? failure : [],
  )
  const isMissingOne = results.some(
    ({ action }, index) => (action === 'failed' || action === 'waiting') && !members.has(paths[index] ?? ''),
  )
  // Prune nothing if a declared child could not be identified, because it could be any of the existing children. Nor
  // while a child waits, since what is still running may need the old children.
  const isBlocked = named.has(undefined) || results.some(({ waitsFor }) => waitsFor)
  const mayPrune = !isBlocked && (run.prune === 'always' || !isMissingOne) && (run.mayPrune?.(results) ?? true)
  const spared = new Set(undeclared.filter((member) => !mayPrune || isRunning(run, inventory, member)))
  const staying = [
    ...spared,
    ...results.flatMap(({ object }, index) => object ?? members.get(paths[index] ?? '') ?? []),
  ]
  const pruned = [
    ...(await pruneInOrder(
      run,
      undeclared.filter((member) => !spared.has(member)),
      staying,
    )),
    ...[...spared].map((object): ChildResult => ({
      ...refOf(object),
      action: 'spared',
      object,
      ...(isRunning(run, inventory, object) && { waitsFor: stillRunning(object) }),
    })),
  ]

  if (!run.dryRun) run.history.retain(named)
  // A child that another waits for must stay in the inventory until it has gone.
  if (mayPrune && !run.dryRun && !pruned.some(({ waitsFor }) => waitsFor)) await narrow(run, store, snapshot, pruned)
  const policies = new Map(entries.filter(isDesired).map(({ ref, policy }) => [pathOf(ref), policy]))
  return [...(await remark(run, [...results, ...pruned], members, policies)), ...unlisted]
}

interface Applied {
  readonly snapshot: Snapshot
  /** One result for each entry of the snapshot. */
  readonly results: ChildResult[]
  readonly waits: NonNullable<Inventory['waiting']>[number][]
}

/** Applies the children depth by depth, and each depth in waves. */
async function applyDeclared(run: Run, store: InventoryStore, children: readonly unknown[]): Promise<Applied> {
  const done = new Map<string, ChildResult>()
  const waits: Applied['waits'] = []
  let snapshot = await listAndWiden(run, store, await store.read(), children)
  const resultFor = (entry: DesiredChild | RejectedChild): ChildResult =>
    isDesired(entry)
      ? (done.get(pathOf(entry.ref)) ?? {
          ...entry.ref,
          action: 'held',
          object: snapshot.members.get(pathOf(entry.ref)),
        })
      : entry.result
  const activeAt = (wanted: number): DesiredChild[] =>
    snapshot.entries.filter(isActive).filter(({ depth }) => depth === wanted)

  for (let depth = 0; snapshot.entries.some((entry) => isDesired(entry) && entry.depth >= depth); depth++) {
    for (const rank of [0, 1, 2]) {
      const current = snapshot
      const wave = activeAt(depth).filter(({ ref }) => waveOf(kindOf(ref)) === rank)
      if (wave.length === 0) continue
      const byPath = new Map(
        wave.some(({ mark }) => mark.dependsOn) ? current.entries.map((entry) => [pathOfEntry(entry), entry]) : [],
      )
      const unreadinessAt = (path: string): Unreadiness | undefined => {
        const entry = byPath.get(path)
        return entry && unreadinessOf(run, current, entry, resultFor(entry))
      }
      const results = await inParallel(
        wave,
        run.parallelism,
        async (desired) =>
          resultWithoutRequest(run, current, desired, unreadinessAt) ??
          resultOf(run, desired.ref, converge(run, desired, current.members.get(pathOf(desired.ref)))),
      )
      for (const [index, result] of results.entries()) {
        done.set(pathOf(result), result)
        const awaited = result.waitsFor ? dependenciesIn(wave[index]?.mark).filter(unreadinessAt) : []
        if (awaited.length > 0) waits.push({ child: pathOf(result), for: awaited })
      }
      if (rank === 0 && (await awaitNewKinds(run, snapshot, results)))
        snapshot = await listAndWiden(run, store, snapshot.inventory, children)
    }
    // The success of a `once` child is stored before anything that depends on it goes ahead.
    snapshot = await storeSuccesses(
      run,
      store,
      snapshot,
      activeAt(depth).flatMap((entry) => resultFor(entry).object ?? []),
    )
  }

  const declared = snapshot.entries.map((entry): ChildResult => {
    const result = resultFor(entry)
    const dependsOn = isDesired(entry) && entry.mark.dependsOn
    const unready = run.reportReadiness && unreadinessOf(run, snapshot, entry, result)
    return dependsOn || unready ? { ...result, ...(dependsOn && { dependsOn }), ...(unready && { unready }) } : result
  })
  return {
    snapshot,
    waits,
    results: run.dryRun ? declared.map((result) => assumeCreatedInDryRun(result, declared)) : declared,
  }
}
