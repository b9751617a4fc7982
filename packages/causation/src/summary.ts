// Sums up all of an object's handlers in the conditions that kstatus reads, and so Flux, Helm and other GitOps tools.
// A resource asks for this with `ready: true`. The conditions together with `status.observedGeneration` are its summary.

import { valueAt } from '@keelson/diff'
import type { ConditionUpdate, JsonObject } from '@keelson/patch'
import { isChange, isLevel, type PlannedHandler } from '@keelson/registry'
import { CONTESTED, generationOf, INVALID_SPEC, REASONS, shownFor, showsAlready } from './conditions.ts'
import { describeFight } from './fights.ts'
import type { Intent, PlanInput, Task } from './plan-types.ts'
import { recordOf } from './records.ts'
import { handlerKey, NONE } from './volatile.ts'
import { describeWaiting } from './waits.ts'
import type { Body } from './watched.ts'

export const SUMMARY_TYPES: readonly string[] = ['Ready', 'Reconciling', 'Stalled']

/** `unknown` means that a handler has yet to be called. */
type Verdict =
  | 'unknown'
  | { readonly is: 'Ready' | 'Reconciling' | 'Stalled'; readonly reason: string; readonly message: string }

type Summed = Pick<PlanInput, 'body' | 'handlers' | 'keepsReady'>

function summaryOf(body: Body, { is, reason, message }: Exclude<Verdict, 'unknown'>): ConditionUpdate[] {
  const observedGeneration = generationOf(body)
  return SUMMARY_TYPES.map((type) => ({
    type,
    status: type === is,
    reason,
    message: type === is || type === 'Ready' ? message : '',
    observedGeneration,
  }))
}

/** Returns the summary for an object whose handlers are held up by something other than their own results. */
export function heldUpSummary(
  { body, handlers, keepsReady }: Summed,
  reason: string,
  message: string,
): ConditionUpdate[] {
  const summary = summaryOf(body, { is: 'Reconciling', reason, message })
  // Without `ready: true`, a handler's own Ready condition must not stay True either.
  return keepsReady
    ? summary
    : handlers.some((handler) => isLevel(handler) && handler.condition === 'Ready')
      ? summary.slice(0, 1)
      : []
}

/**
 * Returns undefined if the summary stays as it is. That is so while a handler has yet to be called and no other has bad
 * news: the old `observedGeneration` then already tells that the object is in progress, which saves a write.
 */
export function summaryFor(
  input: PlanInput,
  intent: Intent,
  due: readonly Task[],
): readonly ConditionUpdate[] | undefined {
  const { body, keepsReady, specProblem } = input
  const isDeleting = body.metadata.deletionTimestamp !== undefined
  if (!intent.isHandled || !(keepsReady || isDeleting)) return undefined
  if (specProblem !== undefined && !isDeleting)
    return summaryOf(body, { is: 'Stalled', reason: INVALID_SPEC, message: specProblem })
  const verdicts = intent.wanted.flatMap(
    (handler) =>
      verdictOn(
        input,
        intent,
        handler,
        due.some((task) => task.handler === handler),
      ) ?? [],
  )
  const known = verdicts.filter((verdict) => verdict !== 'unknown')
  const worst = known.find(({ is }) => is === 'Stalled') ?? known[0]
  if (isDeleting) return worst && heldUpSummary(input, 'Deleting', worst.message)
  return worst || verdicts.length === 0
    ? summaryOf(body, worst ?? { is: 'Ready', reason: 'Succeeded', message: '' })
    : undefined
}

/** Returns undefined if the handler has succeeded, or does not count. */
function verdictOn(
  input: PlanInput,
  { state, volatile }: Intent,
  handler: PlannedHandler,
  isDue: boolean,
): Verdict | undefined {
  if (!isChange(handler) && !isLevel(handler)) return undefined
  const { error, failed } = recordOf(state, handler)?.work ?? {}
  const last = volatile.levels[handlerKey(handler)]
  const who = `The ${handler.kind} handler '${handler.id}'`
  // A due handler's last result still stands if it was for this generation.
  if (
    isDue &&
    (failed ||
      (error === undefined && !last?.unready) ||
      (last && last.body.metadata.generation !== input.body.metadata.generation))
  )
    return 'unknown'
  if (error !== undefined || failed) {
    const { reason = failed ? REASONS.permanent : REASONS.error, message = error ?? '' } = last?.failure ?? {}
    return { is: failed ? 'Stalled' : 'Reconciling', reason, message: `${who} failed: ${message}` }
  }
  if (isChange(handler)) {
    const waiting = describeWaiting(handler, recordOf(state, handler)?.work)
    return {
      is: 'Reconciling',
      reason: waiting ? 'Waiting' : 'Progressing',
      message: waiting ?? `${who} has not finished.`,
    }
  }
  if (!last || last.hasFailed) return 'unknown'
  const fight = input.fightShownBy?.(handler)
  if (fight) return { is: 'Reconciling', reason: CONTESTED, message: describeFight(fight) }
  // `Failed` is what `readinessOf` says of a child that will not become ready by itself, such as a failed Job.
  return last.unready && { is: last.unready.reason === 'Failed' ? 'Stalled' : 'Reconciling', ...last.unready }
}

/** Whether an update comes from here, rather than being a handler's own condition. */
export function isOfSummary(keepsReady: boolean, { type, reason }: ConditionUpdate): boolean {
  return keepsReady ? SUMMARY_TYPES.includes(type) : reason === 'Deleting'
}

/** Returns the updates with the summary in place of any that handlers have made of its types. */
export function withSummary(
  updates: readonly ConditionUpdate[],
  summary: readonly ConditionUpdate[],
): ConditionUpdate[] {
  return [...updates.filter(({ type }) => !SUMMARY_TYPES.includes(type)), ...summary]
}

/** Returns the corrections, with the summary if the object does not show it yet. */
export function correctionsWith(
  { body, keepsReady }: Summed,
  corrections: readonly ConditionUpdate[],
  summary: readonly ConditionUpdate[] = NONE,
): readonly ConditionUpdate[] {
  if (summary.length === 0 && (!keepsReady || corrections.length === 0)) return corrections
  const isCurrent = !keepsReady || valueAt(body.status, 'observedGeneration') === body.metadata.generation
  const isShown = isCurrent && summary.every((update) => showsAlready(body, update))
  return withSummary(corrections, isShown ? NONE : summary)
}

/** Returns the summary as the object shows it. A server-side apply must repeat it, or would remove it. */
export function shownSummary(body: Body): ConditionUpdate[] {
  return SUMMARY_TYPES.flatMap((type) => shownFor(body, type) ?? [])
}

/** Returns the member of the status that goes with these conditions, if they include a summary. */
export function observedBy(conditions: readonly ConditionUpdate[]): JsonObject | undefined {
  const { observedGeneration } = conditions.find(({ type }) => type === 'Reconciling') ?? {}
  return observedGeneration === undefined ? undefined : { observedGeneration }
}
