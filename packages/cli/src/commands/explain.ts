import { conditionsIn } from '@keelson/causation'
import { type ApiResource, type Client, formatDuration } from '@keelson/contracts'
import { type Internals, internalsOf, loadOperator } from '@keelson/operator'
import type { KubeObject } from '@keelson/patch'
import { entryOf, type State } from '@keelson/progress'
import { chooseKinds, type Handler, isPlanned, matchesObject, type ObjectContext } from '@keelson/registry'
import { copyOfMemo, objectContext, parseSpec } from '@keelson/runner'
import { labelOf, withClient } from '../cluster.ts'
import { choiceOf, CLUSTER_FLAGS, type Command, defineCommand } from '../command.ts'
import { childrenOf } from '../explain/children.ts'
import { type HandlerReport, type OperatorReport, operatorsOn, reportOn, storedText } from '../explain/report.ts'
import { type Explanation, textOf } from '../explain/text.ts'
import { runningSince, timelineOf } from '../explain/timeline.ts'
import { distrustIn } from '../explain/trust.ts'
import { fetchObject, nameIn, OBJECT_FLAGS } from '../objects.ts'
import { print, printAs } from '../output.ts'

export const explain: Command = defineCommand({
  summary: 'Say why an object is in its state',
  usage: '<kind>/<name> [name]',
  example: 'site/shop -n default',
  details: 'It reads the state that operators have stored on the object, and writes nothing.',
  flags: {
    ...OBJECT_FLAGS,
    file: {
      short: 'f',
      value: 'path',
      multiple: true,
      help: 'The operator, to also list handlers that have no record, and to use its digestKey',
    },
    output: { short: 'o', value: 'format', help: 'text (default), json or yaml' },
    ...CLUSTER_FLAGS,
  },
  async run(args, flags): Promise<void> {
    const format = choiceOf('output', flags.output, ['text', 'json', 'yaml']) ?? 'text'
    const named = nameIn(args)
    const internals = flags.file && internalsOf(await loadOperator(flags.file))
    const explanation = await withClient(flags, async (client) => {
      const { resource, body } = await fetchObject(client, named, flags.namespace)
      return explanationOf(client, resource, body, internals)
    })
    await (format === 'text' ? print(textOf(explanation, Date.now())) : printAs(format, explanation))
  },
})

const MAX_EVENTS = 20

const withRunning = (handler: HandlerReport, since: string | undefined): HandlerReport =>
  since === undefined ? handler : { ...handler, state: since ? `running since ${since}` : 'running' }

async function explanationOf(
  client: Client,
  resource: ApiResource,
  body: KubeObject,
  internals: Internals | undefined,
): Promise<Explanation> {
  const config = internals?.settings().config
  const timeline = await timelineOf(client, body)
  const conditions = conditionsIn(body) ?? []
  const operators: Explanation['operators'][number][] = []
  for (const operator of new Set([config?.name ?? [], operatorsOn(resource, body)].flat())) {
    const own = operator === config?.name ? config : undefined
    const text = own?.storage(operator, resource).read(body) ?? storedText(operator, resource, body)
    const { report, state } = reportOn(operator, text, body, own?.digestKey)
    const whole =
      own && internals && state ? await withDeclared(report, state, client, resource, body, internals) : report
    const distrust = distrustIn(timeline, own, operator, resource, text)
    const lines = state ? await childrenOf(client, operator, state, body) : []
    operators.push({
      ...whole,
      handlers: whole.handlers.map((handler) =>
        withRunning(handler, runningSince(handler, conditions, timeline, Date.now())),
      ),
      notes: [...distrust, ...whole.notes],
      children: lines.map((line) => line.text),
      childDepths: lines.map(({ depth }) => depth),
    })
  }
  return {
    object: labelOf(body),
    owners: (body.metadata.ownerReferences ?? []).map(({ apiVersion, kind, name }) => `${apiVersion}/${kind}/${name}`),
    deletedAt: body.metadata.deletionTimestamp,
    finalizers: body.metadata.finalizers ?? [],
    conditions,
    timeline: timeline.slice(-MAX_EVENTS),
    operators,
  }
}

/**
 * Completes the report from the operator's code. Adds the handlers that have no stored record, because they had nothing
 * to store, and marks the handlers whose filters do not match the object.
 */
async function withDeclared(
  report: OperatorReport,
  state: State,
  client: Client,
  resource: ApiResource,
  body: KubeObject,
  { registry, settings }: Internals,
): Promise<OperatorReport> {
  const handlers: HandlerReport[] = [...report.handlers]
  const isDeleting = body.metadata.deletionTimestamp !== undefined
  for (const handler of registry.handlers.filter(isPlanned)) {
    const { kind, id, selector, many, typed } = handler
    const [named] = many ? chooseKinds(handler, [resource], true) : await client.discovery.search(selector)
    if (named?.plural !== resource.plural || named.group !== resource.group) continue
    const recorded = handlers.findIndex((other) => other.kind === kind && other.id === id)
    const context = objectContext({ resource }, body, await parseSpec(typed, body), copyOfMemo(settings().config.memo))
    const matches = matchesObject(handler, context)
    const next = matches && !isDeleting && handler.kind === 'timer' ? nextRunOf(handler, state, context) : {}
    if (matches && recorded >= 0) {
      handlers[recorded] = { ...next, ...(handlers[recorded] as HandlerReport) }
      continue
    }
    const usual: Partial<Record<string, string>> = {
      create: state.created ? 'succeeded' : 'due',
      delete: isDeleting ? 'due' : 'waiting for the deletion',
    }
    handlers.splice(recorded < 0 ? handlers.length : recorded, 1, {
      kind,
      id,
      state: matches ? (usual[kind] ?? 'no failure recorded') : 'not matched by its filters',
      ...next,
    })
  }
  const isNew = !isDeleting && handlers.some((handler) => handler.kind === 'create' && handler.state === 'due')
  return { ...report, handlers, cause: isNew ? 'create' : report.cause }
}

/** Works out a next run that the state does not hold. Only the running operator knows the last run of a timer that is not durable. */
function nextRunOf(timer: Handler<'timer'>, state: State, context: ObjectContext): Pick<HandlerReport, 'nextRun'> {
  const { id, durable, fixedInterval, scheduleOf, idle } = timer
  const { last, work } = entryOf(state.timer, id) ?? {}
  if (work || scheduleOf) return {}
  if (!durable) return fixedInterval === undefined ? {} : { nextRun: `within ${formatDuration(fixedInterval)}` }
  if (last !== undefined)
    return fixedInterval === undefined ? {} : { nextRun: new Date(Date.parse(last) + fixedInterval).toJSON() }
  const delay = idle || context.specProblem !== undefined ? 0 : timer.initialDelay(context)
  return delay > 0 ? { nextRun: new Date(Date.parse(context.metadata.creationTimestamp ?? '') + delay).toJSON() } : {}
}
