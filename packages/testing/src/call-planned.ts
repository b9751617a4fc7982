// Calls a handler that the planner would call in a sync. The planner makes the task and judges the outcome, and the
// runner makes the call, so a test sees the rules that a cluster would.

import { setImmediate } from 'node:timers/promises'
import {
  emptyBaseline,
  freshVolatile,
  hasChanged,
  isIgnored,
  newBaseline,
  type ObjectState,
  type Outcome,
  type PlanInput,
  progressOf,
  recordOutcome,
  targetOf,
  type Task,
  taskFor,
  wantsChange,
  watchedPath,
} from '@keelson/causation'
import { ConfigError, StopError } from '@keelson/contracts'
import { createPatch, type Json, type JsonObject, type PendingPatch } from '@keelson/patch'
import { freshState, mapValues, withProgress } from '@keelson/progress'
import { type Handler, matchesObject, type PlannedHandler, watchesChanges } from '@keelson/registry'
import { Checkpoint, invokeDaemon, invokeTask, momentOf, NO_WRITES, outcomeOf } from '@keelson/runner'
import { type Called, type CallSetup, fixedChildren } from './call-setup.ts'
import type { Body } from './fake-objects.ts'

type Ended = Omit<Called, 'outcome'> & { readonly outcome: Outcome }

export async function callPlanned(setup: CallSetup, handler: PlannedHandler): Promise<Called> {
  const input = planInputFor(setup, handler)
  const progress = progressOf(input.state, { handler })
  if (!matchesObject(handler, setup.object)) return { outcome: 'skipped' }
  if (watchesChanges(handler) && !(hasChanged(input, progress) && wantsChange(input, handler, progress)))
    return { outcome: 'skipped' }

  const task = taskFor(input, input, handler, progress, setup.options.pending ?? [])
  const { outcome, ...ended } = await (handler.kind === 'daemon'
    ? runDaemon(setup, handler, task)
    : runTask(setup, input, task))
  if (outcome.type === 'success' || isIgnored(outcome, handler.policy)) return { ...ended, outcome: 'success' }
  if (outcome.type === 'suspended') return { ...ended, outcome: 'waiting' }
  // A requeue is either the handler's own wish, or the quick retry after a write conflict.
  if (outcome.type === 'requeue') return { ...ended, outcome: ended.error === undefined ? 'success' : 'retry' }
  const { work } = progressOf(recordOutcome(input, task, outcome, momentOf(setup.config)).state, task)
  return { ...ended, outcome: work?.retryAt ? 'retry' : 'failed' }
}

/** Describes an object on which the handler last succeeded with `before`, and has since finished the given `steps`. */
function planInputFor({ config, options, object, old }: CallSetup, handler: PlannedHandler): PlanInput {
  const { kind, id } = handler
  const snapshot = { operator: config.name, digestKey: config.digestKey, body: object.body as Body }
  if (kind === 'update' && !old)
    throw new ConfigError(`The update handler '${id}' needs the old object. Pass it as 'before'.`)
  const baseline = old ? newBaseline({ ...snapshot, body: old }, handler) : emptyBaseline(snapshot, handler)
  const work = {
    target: targetOf(snapshot, watchedPath(handler)),
    attempts: options.retry,
    steps: mapValues(options.steps ?? {}, (result) => ({ result: result as Json | undefined })),
  }
  const fresh = { ...freshState(snapshot.body), ...(old && ({ created: true } as const)) }
  const state = withProgress(fresh, kind, id, { ...(watchesChanges(handler) && baseline), work })
  const now = config.clock.now()
  return {
    ...snapshot,
    handlers: [handler],
    state,
    volatile: freshVolatile('test', now, false),
    now,
    contextOf: () => object,
  }
}

async function runTask({ config, options, object, tools }: CallSetup, known: ObjectState, task: Task): Promise<Ended> {
  const patches: PendingPatch[] = []
  const checkpoint = new Checkpoint(task, known, {
    ...NO_WRITES,
    writePatch: async (patch) => void patches.push(patch),
  })
  let children: Pick<Called, 'children' | 'policies'> = {}
  const { outcome, declared, thrown, requeueAfter } = await invokeTask(config, {
    task,
    object,
    tools,
    checkpoint,
    logger: tools.logger,
    follow: async (_id, { selector, name, namespace }, check) => check(tools.cache.get(selector, name, { namespace })),
    children: () =>
      fixedChildren(task.handler as Handler<'generate'>, options.children ?? [], (all) => (children = all)),
    finishedWaits: options.waits,
    stepDefaults: { keyOf: (id) => `test-${id}`, attempts: options.retry ?? 0 },
  }).ending
  const last = await checkpoint.close(outcome, tools.logger)
  const conditions = declared?.conditions as unknown as JsonObject[] | undefined
  return {
    outcome,
    ...children,
    requeueAfter,
    error: thrown,
    patches: last ? [...patches, last] : patches,
    waits: outcome.type === 'suspended' ? outcome.awaiting : [],
    steps: mapValues(checkpoint.progress.work?.steps ?? {}, ({ result }) => result),
    status: declared?.status && { ...declared.status, ...(conditions?.length && { conditions }) },
    ready: declared?.readiness,
  }
}

/** Runs a daemon up to its first `sleep`, and then stops it as a shutdown would. */
async function runDaemon(
  { config, options, object, tools }: CallSetup,
  handler: Handler<'daemon'>,
  task: Task,
): Promise<Ended> {
  const patch = createPatch()
  const stop = new AbortController()
  const call = invokeDaemon(config.clock, handler, {
    delay: 0,
    stopping: stop.signal,
    parts: () => ({
      object,
      tools,
      patch,
      retry: options.retry ?? 0,
      started: task.started,
      triggeredBy: task.triggeredBy(),
    }),
    async sleep(): Promise<boolean> {
      stop.abort(new StopError('shutdown'))
      await setImmediate()
      call.abort(stop.signal.reason)
      return false
    },
  })
  const ending = await call.ending
  if (ending.type === 'returned' || (stop.signal.aborted && ending.thrown === stop.signal.reason))
    return { outcome: { type: 'success' }, patches: [patch] }
  return { outcome: outcomeOf(config, { ...ending, type: 'threw' }), error: ending.thrown, patches: [patch] }
}
