import { checkOptions, ConfigError, suggest } from '@keelson/contracts'
import { type Internals, internalsOf, type Operator } from '@keelson/operator'
import { applyMergePatch, createPatch, isJsonObject, type KubeObject } from '@keelson/patch'
import { type AdmissionHandler, type Handler, isPlanned } from '@keelson/registry'
import { copyOfMemo, objectContext, parseSpec } from '@keelson/runner'
import { callPlanned } from './call-planned.ts'
import { type Called, type CallSetup, noClient, recordingTools } from './call-setup.ts'
import type { CallOptions, CallResult } from './call-types.ts'
import { callAdmission, callEvent } from './call-unplanned.ts'
import { bodyOf, fillIndexes, isOf, resourceOf, type Sketch } from './fake-objects.ts'

const OPTIONS = [
  'before',
  'children',
  'objects',
  'steps',
  'waits',
  'retry',
  'pending',
  'memo',
  'client',
  'operation',
  'userInfo',
]

/**
 * Calls one handler once, with no cluster, under the same rules for steps, timeouts and errors as a running operator.
 * `id` may include the kind, as in `create/provision`. A daemon is asked to stop at its first `sleep`.
 *
 * @example
 * const { outcome, patch } = await callHandler(operator, 'provision', { spec: { sizeGb: 1 } })
 */
export async function callHandler(
  operator: Pick<Operator, 'name'>,
  id: string,
  object: Sketch,
  options: CallOptions = {},
): Promise<CallResult> {
  checkOptions(options, OPTIONS, 'callHandler')
  for (const name of ['children', 'objects', 'pending'] as const)
    if (!Array.isArray(options[name] ?? [])) throw new ConfigError(`'${name}' of callHandler must be an array.`)
  for (const name of ['steps', 'waits'] as const)
    if (!isJsonObject(options[name] ?? {}))
      throw new ConfigError(
        `'${name}' of callHandler must be an object with a result for each id, such as { go: true }.`,
      )
  // A bad sketch must fail the test here, and not the handler that it is listed for.
  for (const sketch of options.children ?? []) bodyOf(sketch)
  const internals = internalsOf(operator)
  if (internals.manager())
    throw new ConfigError('callHandler would empty the indexes of the running operator. Stop that first.')
  const handler = find(internals, id, object)
  const { config } = internals.wire()
  const body = bodyOf(object, handler.typed)
  const objects = (options.objects ?? []).map((sketch) => bodyOf(sketch))
  await fillIndexes(internals, config.memo, objects)

  const parsed = await parseSpec(handler.typed, body)
  if (parsed.problem !== undefined && !isAdmission(handler) && !handler.traits.acceptsInvalidSpec)
    throw new ConfigError(`The spec does not fit its schema, so '${id}' would not be called: ${parsed.problem}`)
  const memo = Object.assign(copyOfMemo(config.memo), options.memo)
  const mistakes: Error[] = []
  const { tools, events, logs } = recordingTools(objects, options.client ?? noClient((error) => mistakes.push(error)))
  const { patches = [], ...called } = await call(handler, {
    config,
    options,
    tools,
    object: objectContext({ resource: resourceOf(body, handler.typed) }, body, parsed, memo),
    old: options.before && bodyOf(options.before, handler.typed, body),
  })

  if (mistakes[0]) throw mistakes[0]

  const combined = createPatch()
  for (const patch of patches) combined.merge(patch.resolve(applyMergePatch(body, combined.resolve(body)) as never))
  const edits = combined.resolve(body)
  return {
    error: undefined,
    status: undefined,
    children: undefined,
    policies: {},
    ready: undefined,
    requeueAfter: undefined,
    steps: { ...options.steps },
    waits: [],
    warnings: [],
    ...called,
    events,
    logs,
    patch: edits,
    body: applyMergePatch(applyMergePatch(body, edits), { status: called.status }) as unknown as KubeObject,
  }
}

type Callable = Handler | AdmissionHandler

const isAdmission = (handler: Callable): handler is AdmissionHandler => 'operations' in handler

function call(handler: Callable, setup: CallSetup): Promise<Called> {
  if (isAdmission(handler)) return callAdmission(setup, handler)
  return isPlanned(handler) ? callPlanned(setup, handler) : callEvent(setup, handler as Handler<'event'>)
}

function find({ registry }: Internals, id: string, object: Sketch): Callable {
  const all = [...registry.handlers.filter(({ kind }) => kind !== 'index'), ...registry.admissions]
  const named = all.filter((handler) => handler.id === id || `${handler.kind}/${handler.id}` === id)
  if (named.length === 0)
    throw new ConfigError(
      `There is no handler '${id}'. ${suggest(
        id,
        all.map((handler) => handler.id),
      )}`,
    )
  const [handler, other] =
    named.length > 1 && object.kind
      ? named.filter(({ selector, typed }) => isOf(selector, bodyOf(object, typed)))
      : named
  if (handler && !other) return handler
  throw new ConfigError(
    `Several handlers have the id '${id}'. Write it like '${named[0]?.kind}/${named[0]?.id}', and give the object's apiVersion and kind.`,
  )
}
