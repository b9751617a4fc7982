// Lets a set hold a Namespace or a CRD together with the objects that need it.

import { sleep, systemClock } from '@keelson/contracts'
import { isDesired } from './desired.ts'
import { kindOf } from './kinds.ts'
import { kindDefinedBy } from './prune.ts'
import type { Snapshot } from './snapshot.ts'
import type { ChildResult, Run } from './types.ts'

const NEW_KIND_TIMEOUT_MS = 10_000

/**
 * Waits for discovery to show the kinds that CRDs in this set define and that other children need. Discovery can lag a
 * moment behind a CRD's Established condition. If the wait times out, the children of that kind fail and are retried
 * later. Returns true if there was a kind to wait for, so that the caller prepares the children again.
 */
export async function awaitNewKinds(
  run: Run,
  { entries }: Snapshot,
  applied: readonly ChildResult[],
): Promise<boolean> {
  const defined = applied.flatMap(({ kind, object }) =>
    kind === 'CustomResourceDefinition' && object ? kindDefinedBy(object) : [],
  )
  const awaited = entries.flatMap((entry) =>
    !isDesired(entry) && entry.result.reason === 'ChildKindUnknown' && defined.includes(kindOf(entry.result))
      ? entry.result
      : [],
  )
  if (run.dryRun || awaited.length === 0) return false
  const deadline = systemClock.now() + NEW_KIND_TIMEOUT_MS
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

/**
 * Reports a child as `created` if its dry run failed only because its Namespace or CRD does not exist yet, and the same
 * set would create that Namespace or CRD.
 */
export function assumeCreatedInDryRun(result: ChildResult, all: readonly ChildResult[]): ChildResult {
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
