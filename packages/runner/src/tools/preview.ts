// Works out what the generate handlers would do, for `keelson plan`. The operator runs as a standby does: with full
// watches and indexes, and without the right to write.

import type { ChildResult } from '@keelson/apply'
import { overridesOf, progressOf, taskFor } from '@keelson/causation'
import { type Client, ConfigError, KeelsonError, messageOf } from '@keelson/contracts'
import { type Handler, isChange, matchesObject, ofKind } from '@keelson/registry'
import { openChildren, setOptionsOf } from '../handlers/children/open.ts'
import { loginThrough } from '../invoke/activities.ts'
import { Checkpoint, NO_WRITES } from '../invoke/checkpoint.ts'
import type { ChildSet } from '../invoke/generate.ts'
import { invokeTask } from '../invoke/task.ts'
import { toolsFor } from '../invoke/tools.ts'
import { createControllers } from '../manager/controllers.ts'
import type { RunnerParts } from '../manager/ports.ts'
import type { OperatorContext } from '../model/context.ts'
import { type Body, labelOf, objectKeyOf } from '../model/served-kind.ts'
import { TrackedObject } from '../model/tracked-object.ts'
import { loggerFor } from '../report/channels.ts'
import { redacted } from '../report/redaction.ts'
import { decideFor } from '../sync/decide.ts'

export interface Preview {
  readonly object: string
  readonly handler: string
  /** Undefined if the handler leaves everything as it is, or has failed. */
  readonly results?: readonly ChildResult[]
  readonly error?: string
}

export async function previewChildren(parts: RunnerParts): Promise<Preview[]> {
  const { config, registry, indexes } = parts
  // The change handlers are not called, but the generate handlers are told which of them are `pending`.
  const handlers = registry.handlers.filter(
    (handler) => ['generate', 'index'].includes(handler.kind) || isChange(handler),
  )
  if (ofKind(handlers, 'generate').length === 0)
    throw new ConfigError('The operator has no generate handler, so there is nothing to plan.')
  const { client, fenced, cache } = await parts.connect({ login: loginThrough(config, registry.logins) })
  const stopping = new AbortController()
  const closed = AbortSignal.abort(
    new ConfigError('A plan writes nothing, and this handler writes through its client.'),
  )
  try {
    await client.discovery.refresh()
    const controllers = createControllers({
      config,
      indexes,
      handlers,
      settings: { ...parts.settings, shards: 1, shardOf: () => 0, discoveryInterval: 3_600_000 },
      cluster: { client: fenced({ closed, check(): void {} }), fenced, cache, events: undefined },
      meter: undefined,
      stopping: stopping.signal,
      onConflict(): void {},
    })
    await controllers.start()
    const down = cache.health().find(({ error }) => error)
    if (down) throw new ConfigError(`A plan needs every watch. ${down.error}`)
    const previews: Preview[] = []
    for (const { kind } of controllers.kinds()) {
      for (const body of kind.objects.list()) {
        if (body.metadata.deletionTimestamp || overridesOf(body, config.name).isPaused) continue
        const object = new TrackedObject(objectKeyOf(kind, body))
        for (const handler of ofKind(kind.handlers, 'generate')) {
          const found = await previewOne(controllers.context, client, object, body, handler).catch(
            (error: unknown) => ({
              error: redacted(config, messageOf(error), body),
            }),
          )
          if (found) previews.push({ object: labelOf(object), handler: handler.id, ...found })
        }
      }
    }
    return previews
  } finally {
    stopping.abort()
    await cache.close()
    await client.close()
  }
}

/** Returns undefined if the handler's filters do not match. `client` is not fenced, so that it can make the dry runs. */
async function previewOne(
  context: OperatorContext,
  client: Client,
  object: TrackedObject,
  body: Body,
  handler: Handler<'generate'>,
): Promise<Pick<Preview, 'results' | 'error'> | undefined> {
  const instance = object.instanceFor(body.metadata.uid, { run: 'plan', clock: context.clock })
  const decision = await decideFor(context, object, instance, body)
  if (decision instanceof KeelsonError) return { error: decision.message }
  const { input, plan } = decision
  if (input.specProblem !== undefined) return { error: `The spec does not fit its schema: ${input.specProblem}` }
  if (!matchesObject(handler, input.contextOf(handler))) return undefined

  // The handler is called whether or not it is due.
  const progress = progressOf(plan.state, { handler })
  const task = taskFor(input, plan, handler, progress, plan.pending)
  let results: Preview['results']
  const { outcome, thrown } = await invokeTask(context, {
    task,
    object: input.contextOf(handler),
    tools: toolsFor(context, object, handler, () => body),
    logger: loggerFor(context, object, handler),
    checkpoint: new Checkpoint(task, plan, NO_WRITES),
    children(signal): ChildSet {
      const inventory = { read: async () => progress.children, async write(): Promise<void> {} }
      const set = openChildren({ ...context, client }, object.kind, body, {
        ...setOptionsOf(handler, signal),
        inventory,
      })
      return { list: () => set.list(), apply: async (children) => void ({ results } = await set.plan(children)) }
    },
  }).ending
  if (outcome.type !== 'success') throw thrown
  return { results }
}
