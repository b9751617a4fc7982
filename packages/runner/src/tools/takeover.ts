// Works out what a takeover from Kopf would do to each object, for `keelson check-kopf`. No handler is called.

import { decide, type Decided, progressOf, taskFor } from '@keelson/causation'
import { KeelsonError, messageOf } from '@keelson/contracts'
import { type Handler, isChange, type PlannedHandler } from '@keelson/registry'
import type { RunnerParts } from '../manager/ports.ts'
import type { OperatorContext } from '../model/context.ts'
import { type Body, handledObjectOf, labelOf } from '../model/served-kind.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { redacted } from '../report/redaction.ts'
import { decideFor } from '../sync/decide.ts'
import { asStandby } from './standby.ts'

export interface TakeoverPreview {
  readonly object: string
  /**
   * - `handled`: nothing is left to do but resume handlers.
   * - `unfinished`: a creation, an update or a deletion goes on.
   * - `new`: it has no sign of Kopf, and is created.
   * - `created again`: it has signs of Kopf, and is created, because the operator lacks `fromKopf`.
   * - `held`: the operator reports it, and leaves it alone.
   * - `ignored`: no handler matches it.
   */
  readonly verdict: 'handled' | 'unfinished' | 'new' | 'created again' | 'held' | 'ignored'
  /** The change handlers that would run, now or after their delay, as `<kind> <id>`. */
  readonly handlers: readonly string[]
  /** The change handlers that had failed for good, and stay so. */
  readonly failed: readonly string[]
  /** Kopf's records that match no handler. */
  readonly strays: readonly string[]
  readonly reason?: string
}

export function previewTakeover(parts: RunnerParts): Promise<TakeoverPreview[]> {
  const handlers = parts.registry.handlers.filter(({ kind }) => kind !== 'event')
  return asStandby(parts, handlers, async ({ context, objects }) => {
    const previews: TakeoverPreview[] = []
    for (const [object, body] of objects)
      if (object.kind.handlers.length > 0) previews.push(await previewOne(context, object, body))
    return previews
  })
}

async function previewOne(context: OperatorContext, object: TrackedObject, body: Body): Promise<TakeoverPreview> {
  const found = { object: labelOf(object), handlers: [], failed: [], strays: [] as readonly string[] }
  try {
    found.strays = context.migrate?.strays(handledObjectOf(context, object.kind, body)) ?? []
    object.noteAdded(true)
    const decision = await decideFor(
      context,
      object,
      object.instanceFor(body.metadata.uid, { run: 'plan', clock: context.clock }),
      body,
    )
    if (decision instanceof KeelsonError) throw decision
    const { plan, input, source, repeatsKopf } = decision
    if (plan.problem !== undefined && input.specProblem !== undefined) throw new KeelsonError(plan.problem)
    const { runs, failed } = changesAhead(decision)
    const named = (some: readonly Handler[]): string[] => some.map(({ kind, id }) => `${kind} ${id}`)
    const isNew = !source && object.kind.storage.read(body) === undefined && plan.cause === 'create'
    const isUnfinished = [...runs, ...failed].some(({ kind }) => kind !== 'resume')
    return {
      ...found,
      verdict: repeatsKopf
        ? 'created again'
        : isNew
          ? 'new'
          : isUnfinished
            ? 'unfinished'
            : plan.isHandled
              ? 'handled'
              : 'ignored',
      handlers: named(runs),
      failed: named(failed),
      ...(repeatsKopf && { reason: 'The operator lacks migrate: fromKopf().' }),
    }
  } catch (error) {
    return { ...found, verdict: 'held', reason: redacted(context, messageOf(error), body) }
  }
}

/** Lists the change handlers that would run if each succeeded, including those that wait for the creation to end. */
function changesAhead({ input, plan: first }: Decided): Record<'runs' | 'failed', PlannedHandler[]> {
  const runs: PlannedHandler[] = []
  for (let plan = first; ;) {
    const unfinished = [...plan.tasks.map(({ handler }) => handler), ...plan.waiting].filter(isChange)
    const failed = unfinished.filter((handler) => progressOf(plan.state, { handler }).work?.failed)
    const next = unfinished.find((handler) => !failed.includes(handler) && !runs.includes(handler))
    if (!next) return { runs, failed }
    runs.push(next)
    const task = taskFor(input, plan, next, progressOf(plan.state, { handler: next }), plan.pending)
    const success = { task, outcome: { type: 'success' }, moment: { now: input.now, random: 0 } } as const
    plan = decide({ ...input, state: plan.state, volatile: plan.volatile }, [success], []).plan
  }
}
