// The soak test runs rounds of edits and faults. Each round is followed by a period without either, in which the
// operator must reach the desired state.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { ApiError } from 'keelson'
import { Event } from 'keelson/kinds'
import { namesFrom } from '../driver.ts'
import { openRig, type Rig } from '../rig.ts'
import { createEditor, type Editor } from './edits.ts'
import { type HeapTrend, heapTrends, type Server, unsettledIn } from './end-state.ts'
import { type FaultInjector, createFaultInjector } from './faults.ts'
import { startFleet } from './fleet.ts'
import { replay, type Violation } from './history.ts'
import { append, readLedger } from './ledger.ts'
import { FAR, HOME, OPERATOR, THINGS } from './model.ts'
import { observe } from './observer.ts'
import { type Random, seeded } from './random.ts'

export interface SoakPlan {
  readonly seed: number
  /** How long faults are injected in total, in milliseconds. The recovery periods add to this time. */
  readonly duration: number
  readonly objects: number
  readonly plant: string | undefined
  readonly folder: string
  readonly log: (line: string) => void
}

export interface SoakReport {
  readonly faults: FaultInjector['tally']
  readonly edits: Editor['tally']
  /** The handler calls, by handler id. */
  readonly calls: ReadonlyMap<string, readonly unknown[]>
  readonly heaps: readonly HeapTrend[]
  readonly violations: readonly Violation[]
}

const PHASES = [
  { name: 'leader', replicas: 2, shards: 1 },
  { name: 'sharded', replicas: 3, shards: 4 },
]
const ROUND_MS = 45_000
const RECOVERY_TIMEOUT_MS = 75_000
const QUIET_MS = 3500

export async function soak({ seed, duration, objects, plant, folder, log }: SoakPlan): Promise<SoakReport> {
  const ledger = join(folder, 'ledger')
  writeFileSync(ledger, '')
  await using rig = await openRig({ controllerManager: true })
  for (const name of [HOME, FAR]) await rig.client.resource('v1/namespaces').create({ metadata: { name } })
  using _observer = observe(rig.client, ledger)
  const randomFor = (purpose: string): Random => seeded(`${seed} ${purpose}`)
  const injector = createFaultInjector(randomFor)
  const editor = createEditor(rig.client, ledger, namesFrom(0, objects), randomFor('edits'))
  const rounds = Math.ceil(duration / PHASES.length / ROUND_MS)
  const violations: Violation[] = []
  const onViolation = (detail: string): void => void violations.push({ rule: 'crash', detail })

  for (const phase of PHASES) {
    // Stop at the first violation, because the bad state would fail every later round too.
    if (violations.length > 0) break
    await using fleet = await startFleet(rig, { ...phase, folder, plant, onViolation })
    for (let round = 1; round <= rounds && violations.length === 0; round++) {
      const until = Date.now() + duration / PHASES.length / rounds
      await Promise.all([injector.storm(rig, fleet, until), editor.storm(until)])
      const calmAt = Date.now()
      const past = replay(await readLedger(ledger)).violations
      violations.push(...(past.length > 0 ? [] : await settle(rig, ledger)))
      violations.push(...replay(await readLedger(ledger)).violations)
      log(
        `${phase.name}, round ${round} of ${rounds}: checked after ${Math.round((Date.now() - calmAt) / 1000)} s of calm`,
      )
    }
  }
  const entries = await readLedger(ledger)
  const heaps = heapTrends(entries)
  for (const { replica, isGrowing } of heaps)
    if (isGrowing) violations.push({ rule: 'growing memory', detail: replica })
  return {
    faults: injector.tally,
    edits: editor.tally,
    calls: Map.groupBy(
      entries.filter((entry) => entry.what === 'begin'),
      ({ handler }) => handler,
    ),
    heaps,
    violations,
  }
}

/**
 * Waits until the desired state is reached and no replica has written for a while. Returns the violations that remain
 * at the deadline.
 */
async function settle(rig: Rig, ledger: string): Promise<Violation[]> {
  const deadline = Date.now() + RECOVERY_TIMEOUT_MS
  const look = async (): Promise<Violation[]> =>
    unsettledIn(await serverOf(rig), replay(await readLedger(ledger)).outside)
  for (;;) {
    await collectGarbage(rig)
    await deleteDisowned(rig, ledger)
    await deleteReported(rig, ledger)
    let wrong = await look()
    if (wrong.length === 0) {
      const writes = rig.countRequests('writes')
      await setTimeout(QUIET_MS)
      const count = await writes()
      wrong = count > 0 ? [{ rule: 'not quiet', detail: `${count} writes in ${QUIET_MS} ms` }] : await look()
    }
    if (wrong.length === 0 || Date.now() > deadline) return wrong
    await setTimeout(1000)
  }
}

/**
 * Deletes the children whose owners are gone. After a restart of the API server, Kubernetes' garbage collector is slow,
 * and misses an owner that was re-created in the meantime.
 */
async function collectGarbage({ client }: Rig): Promise<void> {
  const configMaps = client.resource('v1/configmaps')
  const { items } = await configMaps.list({ namespace: HOME })
  const owners = new Set((await client.resource(THINGS).list()).items.map(({ metadata }) => metadata.uid))
  for (const child of items) {
    const { uid, ownerReferences } = child.metadata
    if (!ownerReferences?.every((owner) => !owners.has(owner.uid))) continue
    await configMaps.delete(child, { preconditions: { uid }, ignoreNotFound: true }).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.isConflict)) throw error
    })
  }
}

/**
 * Deletes the far children that were replaced by a bare manifest, if their parent has gone before it could repair them.
 * The operator never deletes an object without marks, and a later parent of the same name does not take it.
 */
async function deleteDisowned({ client }: Rig, ledger: string): Promise<void> {
  const configMaps = client.resource('v1/configmaps')
  const { items } = await configMaps.list({ namespace: FAR, labelSelector: `!${OPERATOR}/parent` })
  for (const child of items.filter(({ metadata }) => metadata.name.endsWith('-far'))) {
    const { name, uid, resourceVersion, creationTimestamp = '' } = child.metadata
    const parent = await client.resource(THINGS).find(name.replace(/-far$/, ''), { namespace: HOME })
    if (parent && (parent.metadata.creationTimestamp ?? '') <= creationTimestamp) continue
    append(ledger, { what: 'deleting', uid })
    await configMaps.delete(child, { preconditions: { uid, resourceVersion }, ignoreNotFound: true })
  }
}

/** Deletes the children of which the operator has said that they appeared after their parent had gone, as a user would. */
async function deleteReported({ client }: Rig, ledger: string): Promise<void> {
  const { items } = await client.resource(Event).list({ namespace: FAR, fieldSelector: 'reason=LeftBehind' })
  const reported = new Set(items.map(({ involvedObject }) => involvedObject.uid))
  const configMaps = client.resource('v1/configmaps')
  for (const child of (await configMaps.list({ namespace: FAR })).items) {
    const { uid } = child.metadata
    if (!reported.has(uid)) continue
    append(ledger, { what: 'deleting', uid })
    await configMaps.delete(child, { preconditions: { uid }, ignoreNotFound: true })
  }
}

async function serverOf({ client, plane }: Rig): Promise<Server> {
  const [things, configMaps] = [await client.resource(THINGS).list(), await client.resource('v1/configmaps').list()]
  return {
    things: things.items,
    configMaps: configMaps.items,
    canOwn: plane.info.hasControllerManager,
  } as unknown as Server
}
