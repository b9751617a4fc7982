// Works out what the generate handlers would do, for `keelson plan`.

import type { ChildResult } from '@keelson/apply'
import { overridesOf, progressOf, taskFor } from '@keelson/causation'
import { type Client, ConfigError, KeelsonError, messageOf } from '@keelson/contracts'
import { type Handler, isChange, matchesObject, ofKind } from '@keelson/registry'
import { openChildren, setOptionsOf } from '../handlers/children/open.ts'
import { Checkpoint, NO_WRITES } from '../invoke/checkpoint.ts'
import type { ChildSet } from '../invoke/generate.ts'
import { invokeTask } from '../invoke/task.ts'
import { toolsFor } from '../invoke/tools.ts'
import type { RunnerParts } from '../manager/ports.ts'
import type { OperatorContext } from '../model/context.ts'
import { type Body, labelOf } from '../model/served-kind.ts'
import type { TrackedObject } from '../model/tracked-object.ts'
import { loggerFor } from '../report/channels.ts'
import { redacted } from '../report/redaction.ts'
import { decideFor } from '../sync/decide.ts'
import { asStandby } from './standby.ts'

export interface Preview {
  readonly object: string
  readonly handler: string
  /** Undefined if the handler leaves everything as it is, or has failed. */
  readonly results?: readonly ChildResult[]
  readonly error?: string
}

export async function previewChildren(parts: RunnerParts): Promise<Preview[]> {
  const { config, registry } = parts
  // The change handlers are not called, but the generate handlers are told which of them are `pending`.
  const handlers = registry.handlers.filter(
    (handler) => ['generate', 'index'].includes(handler.kind) || isChange(handler),
  )
  if (ofKind(handlers, 'generate').length === 0)
    throw new ConfigError('The operator has no generate handler, so there is nothing to plan.')
  return asStandby(parts, handlers, async ({ context, client, objects }) => {
    const previews: Preview[] = []
    for (const [object, body] of objects) {
      if (body.metadata.deletionTimestamp || overridesOf(body, config.name).isPaused) continue
      for (const handler of ofKind(object.kind.handlers, 'generate')) {
        const found = await previewOne(context, client, object, body, handler).catch((error: unknown) => ({
          error: redacted(config, messageOf(error), body),
        }))
        if (found) previews.push({ object: labelOf(object), handler: handler.id, ...found })
      }
    }
    return previews
  })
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
    follow: async () => undefined,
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
