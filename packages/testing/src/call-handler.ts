import { describeChange } from '@keelson/causation'
import {
  AdmissionError,
  checkOptions,
  type Child,
  type ChildManifest,
  ConfigError,
  namedSelectorOf,
  PermanentError,
  suggest,
  TemporaryError,
} from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { applyMergePatch, createPatch, type JsonObject, type KubeObject } from '@keelson/patch'
import { type Handler, isLevel, matchesChange, matchesObject, watchesChanges } from '@keelson/registry'
import {
  copyOfMemo,
  declarationOf,
  type Internals,
  internalsOf,
  objectContext,
  type Operator,
  parseSpec,
  putInStatus,
} from '@keelson/runner'
import { changeOf, isAdmission, toolsFor } from './call-context.ts'
import type { Callable, CallOptions, CallResult, Findings } from './call-types.ts'
import { bodyOf, fillIndexes, isOf, resourceOf, type Sketch } from './world.ts'

const OPTIONS = [
  'before',
  'children',
  'objects',
  'steps',
  'retry',
  'pending',
  'memo',
  'client',
  'operation',
  'userInfo',
]

/**
 * Calls one handler once, with no cluster. `id` may be written like `create/provision`. A daemon is asked to stop at its first `sleep`.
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
  const internals = internalsOf(operator)
  if (internals.manager())
    throw new ConfigError('callHandler would empty the indexes of the running operator. Stop that first.')
  const handler = find(internals, id, object)
  const body = bodyOf(object, handler.typed)
  await fillIndexes(
    internals,
    (options.objects ?? []).map((sketch) => bodyOf(sketch)),
  )
  const parsed = await parseSpec(handler.typed, body)
  if (parsed.problem !== undefined && !['delete', 'event', 'mutate', 'validate'].includes(handler.kind))
    throw new ConfigError(`The spec does not fit its schema, so '${id}' would not be called: ${parsed.problem}`)

  const found: Findings = {
    outcome: 'success',
    error: undefined,
    patch: {},
    body: body as KubeObject,
    status: undefined,
    children: undefined,
    ready: undefined,
    requeueAfter: undefined,
    steps: { ...options.steps },
    events: [],
    warnings: [],
    logs: [],
  }
  const memo = Object.assign(copyOfMemo(internals.settings().config), options.memo)
  const known = objectContext({ resource: resourceOf(body, handler.typed) }, body, parsed, memo)
  const patch = createPatch()
  const change = changeOf(operator.name, handler, body, options)
  const context = describeChange(
    { ...known, ...toolsFor(found, body, options), patch, ...change.members },
    { ...change, handler: handler as never },
  )
  const isUnasked = isAdmission(handler) && !handler.operations.includes(change.members.operation)
  // Such a handler is about a change of its field, and so also about the field's removal.
  const followsField = isAdmission(handler) && handler.field.length > 0 && handler.filters.value === undefined
  const isUnchanged = (followsField || watchesChanges(handler)) && isEqual(change.before, change.after)
  const matches =
    matchesObject(followsField ? { ...handler, field: [] } : handler, known) &&
    (!watchesChanges(handler) || matchesChange(handler, context, change.before))
  if (isUnasked || isUnchanged || !matches) return { ...found, outcome: 'skipped' }

  try {
    if (handler.kind === 'validate' && parsed.problem !== undefined)
      throw new AdmissionError(parsed.problem, { code: 422 })
    const value = await handler.run(context)
    if (!isAdmission(handler) && handler.storesResult) putInStatus(patch, handler.id, value, body)
    if (!isAdmission(handler) && isLevel(handler)) {
      const { children, status, conditions, readiness } = declarationOf(handler, value, body)
      found.status = status && {
        ...status,
        ...(conditions.length > 0 && { conditions: conditions as unknown as JsonObject[] }),
      }
      found.children = children?.flatMap(manifestOf)
      found.ready = readiness
      if (handler.kind === 'generate') found.children?.forEach((manifest) => checkChild(handler, manifest))
    }
  } catch (error) {
    found.error = error
    found.outcome = isAdmission(handler) ? 'denied' : failureOf(handler, error, options.retry ?? 0)
  }
  const edits = patch.resolve(body)
  return {
    ...found,
    patch: edits,
    body: applyMergePatch(applyMergePatch(body, edits), { status: found.status }) as unknown as KubeObject,
  }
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

function manifestOf(child: Child): ChildManifest[] {
  if (!child) return []
  return ['policy' in child && 'manifest' in child ? (child.manifest as ChildManifest) : (child as ChildManifest)]
}

function checkChild({ id, childKinds }: Handler<'generate'>, manifest: ChildManifest): void {
  if (!manifest.apiVersion || !manifest.kind || !manifest.metadata?.name)
    throw new ConfigError('A child needs an apiVersion, a kind and a metadata.name.')
  if (childKinds?.every((ref) => !isOf(namedSelectorOf(ref), bodyOf(manifest))))
    throw new ConfigError(
      `'${id}' returns a ${manifest.kind}, and would get no rights on that. Add it to the option 'kinds'.`,
    )
}

function failureOf({ kind, policy }: Handler, error: unknown, retry: number): CallResult['outcome'] {
  const isOrdinary = !(error instanceof TemporaryError)
  if (error instanceof PermanentError || kind === 'event' || (isOrdinary && policy.errors === 'permanent'))
    return 'failed'
  if (isOrdinary && policy.errors === 'ignored') return 'success'
  return retry + 1 >= policy.maxAttempts ? 'failed' : 'retry'
}
