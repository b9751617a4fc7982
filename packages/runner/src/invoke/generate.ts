// Calls a generate handler and applies its children, again and again until the handler has seen what it declares.

import type { ApplyReport, ApplySet, ChildResult } from '@keelson/apply'
import { type ApplyCallOptions, flatten, readinessOfAll, readinessUnder, refOf } from '@keelson/apply/internal'
import type { Declaration } from '@keelson/causation'
import { type Child, type ChildPolicy, type ObservedChildren, type Readiness, TemporaryError } from '@keelson/contracts'
import type { Referable } from '@keelson/patch'

export interface ChildSet extends Pick<ApplySet, 'list'> {
  /** Returns undefined if nothing was applied, as in `keelson plan` and `callHandler`. */
  apply(children: readonly Child[], options: ApplyCallOptions): Promise<ApplyReport | undefined>
}

/** How often in a row a handler is shown the children that it has just changed. */
const MAX_ROUNDS = 6

export function isChildChange({ action }: ChildResult): boolean {
  return action === 'created' || action === 'updated' || action === 'replaced' || action === 'pruned'
}

/**
 * `declare` calls the handler, whose context reads the existing children through `listed`. A result can have both
 * members: the status is written even if some children have failed.
 */
export async function generate(
  set: ChildSet,
  declare: (listed: () => ObservedChildren) => Promise<Declaration>,
): Promise<{ readonly declared?: Declaration; readonly error?: Error | undefined }> {
  for (let round = 1; ; round++) {
    const existing = await set.list()
    let hasLooked = false
    const declared = await declare(() => ((hasLooked = true), existing))
    // If the handler has read its children, its answer is out of date when those have just changed or were incomplete.
    // Such an answer must neither call a new release ready, nor prune something because a child was out of sight.
    const mayPrune = (results: readonly ChildResult[]): boolean =>
      !hasLooked || (existing.isComplete && !results.some(isChildChange))
    const options = { mayPrune, reportReadiness: declared.followsChildren }
    const report = declared.children && (await set.apply(declared.children, options))
    const changed = report?.results.find(isChildChange)
    if (changed && (hasLooked || declared.hasVerdict)) {
      if (round < MAX_ROUNDS) continue
      const message = `The ${changed.kind} '${changed.name}' differs on every call. Return the same for the same input, or use createOnly.`
      return { error: new TemporaryError(message, { reason: 'ChildrenUnsettled' }) }
    }
    const error = report && errorOf(report)
    if (error || !hasLooked || existing.isComplete)
      return { declared: { ...declared, readiness: readinessAfter(declared, report, existing) }, error }
    return { error: new TemporaryError('Not all of the children could be listed.', { reason: 'ChildFailed' }) }
  }
}

/** Without a report, nothing has been applied, so the children are judged as they exist. */
function readinessAfter(
  { readiness, followsChildren, children = [] }: Declaration,
  report: ApplyReport | undefined,
  existing: ObservedChildren,
): Readiness {
  if (followsChildren)
    return readinessOfAll(
      report?.results ??
        flatten(children).map(({ manifest, policy }) => judged(manifest as Referable, policy, existing)),
    )
  // The parent is not ready while a child waits, for example for the object that it replaces to go.
  const waiting = report?.results.find(({ action }) => action === 'waiting')
  if (!waiting || !readiness.ready) return readiness
  const message = waiting.waitsFor ?? `The old ${waiting.kind} '${waiting.name}' is still being deleted.`
  return { ready: false, reason: 'Progressing', message }
}

function judged(manifest: Referable, policy: ChildPolicy, existing: ObservedChildren): Pick<ChildResult, 'unready'> {
  const { kind = '', name = '', namespace } = refOf(manifest)
  const live = existing.get(kind, name, namespace)
  const { ready, ...unready } = live
    ? readinessUnder(policy, live)
    : { ready: false, reason: 'Missing', message: `${kind} ${name}: it does not exist yet.` }
  return ready ? {} : { unready }
}

/** Returns one error for all the children that have failed, if any have. */
export function errorOf({ failures, results }: ApplyReport): TemporaryError | undefined {
  const [first] = failures
  if (!first) return undefined
  const errors = [...new Set(failures.map(({ error }) => error))]
  const count = failures.length > 1 ? `${failures.length} children failed. ` : ''
  const old = results.find(({ action, waitsFor }) => action === 'spared' && !waitsFor)
  const advice = results.some(({ waitsFor }) => waitsFor) ? '' : " To prune it anyway, set prune: 'always'."
  const hint = old
    ? ` The old ${old.kind} '${old.namespace ? `${old.namespace}/` : ''}${old.name}' is not pruned until then.${advice}`
    : ''
  return new TemporaryError(count + errors.slice(0, 5).join(' ') + hint, { reason: first.reason })
}
