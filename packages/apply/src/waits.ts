// Decides what a declared child waits for before it is created or changed, and whether it is ready afterwards.

import type { Readiness } from '@keelson/contracts'
import { type DesiredChild, isDesired, type RejectedChild } from './desired.ts'
import { pathOf, provenMark } from './marks.ts'
import { hasSucceeded, isRunning } from './once.ts'
import { readinessUnder } from './readiness.ts'
import type { Snapshot } from './snapshot.ts'
import type { Body, ChildResult, Run, Unreadiness } from './types.ts'

/** Returns undefined if the child is ready in the form that is declared now. */
export function unreadinessOf(
  run: Run,
  { inventory }: Snapshot,
  entry: DesiredChild | RejectedChild,
  result: ChildResult,
): Unreadiness | undefined {
  const { action, object, reason = 'Progressing', waitsFor } = result
  const because = (why: string): Unreadiness => ({ reason, message: `${result.kind} ${result.name}: ${why}.` })
  if (action === 'failed' || !isDesired(entry)) return because('it cannot be applied')
  if (hasSucceeded(run, inventory, entry)) return undefined
  if (action === 'waiting') return because(waitsFor ? 'it is waiting too' : 'its declaration is not applied yet')
  if (!object) return because('it does not exist yet')
  const { ready, ...why } = readinessUnder(entry.policy, object)
  return ready ? undefined : why
}

/**
 * Returns the result for a child that must not be written now. `unreadinessAt` judges another child of this run by its
 * path. Returns undefined if the child may be converged.
 */
export function resultWithoutRequest(
  run: Run,
  snapshot: Snapshot,
  desired: DesiredChild,
  unreadinessAt: (path: string) => Unreadiness | undefined,
): ChildResult | undefined {
  const { ref, mark } = desired
  const object = snapshot.members.get(pathOf(ref))
  const mayRun = mark.once && (!object || object.metadata.deletionTimestamp)
  if (mayRun && hasSucceeded(run, snapshot.inventory, desired)) return { ...ref, action: 'unchanged', object }
  const awaited =
    mark.dependsOn && isNewDeclaration(run, desired, object)
      ? mark.dependsOn.flatMap((path) => unreadinessAt(path) ?? [])
      : []
  const waitsFor =
    awaited.length > 0
      ? `${ref.kind} ${ref.name} waits for ${awaited.map(({ message }) => message).join(' And for ')}`
      : mayRun && waitForOnce(run, snapshot)
  return waitsFor ? { ...ref, action: 'waiting', object, waitsFor } : undefined
}

/** Putting back what has been applied before is a repair, which never waits. */
function isNewDeclaration(run: Run, desired: DesiredChild, live: Body | undefined): boolean {
  if (!live) return desired.mark.once === true || !run.history.wasApplied(desired)
  return (
    desired.policy.createOnly !== true &&
    provenMark(run, live)?.applied !== desired.mark.applied &&
    !run.history.wasApplied(desired)
  )
}

/** Says what a new `once` child must wait for, if one that is no longer declared is still running. */
function waitForOnce(run: Run, { entries, members, inventory }: Snapshot): string | undefined {
  const running = [...members].filter(([, member]) => isRunning(run, inventory, member))
  const [, old] =
    running.find(([path]) => !entries.some((entry) => (isDesired(entry) ? pathOf(entry.ref) : entry.path) === path)) ??
    []
  return old && stillRunning(old)
}

export const stillRunning = ({ kind, metadata }: Body): string =>
  `The earlier ${kind} '${metadata.name}' is still running.`

const MAX_NAMED = 5

/** Sums up children for `ready: 'children'`. The message names those that hold up the others. */
export function readinessOfAll(results: readonly Pick<ChildResult, 'unready' | 'waitsFor'>[]): Readiness {
  const unready = results.filter((result) => result.unready)
  if (unready.length === 0) return { ready: true, reason: 'Succeeded', message: '' }
  const causes = unready.flatMap((result) => (result.waitsFor ? [] : (result.unready?.message ?? [])))
  const messages = causes.length > 0 ? causes : unready.flatMap(({ waitsFor }) => waitsFor ?? [])
  const more = messages.length > MAX_NAMED ? [`${messages.length - MAX_NAMED} more are not ready.`] : []
  const reason = unready.some((result) => result.unready?.reason === 'Failed') ? 'Failed' : 'Progressing'
  return { ready: false, reason, message: [...messages.slice(0, MAX_NAMED), ...more].join(' ') }
}
