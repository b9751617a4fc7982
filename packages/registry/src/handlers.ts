// Handlers as the runtime sees them: options checked, defaults filled in, durations in milliseconds.

import {
  checkCount,
  checkOptions,
  ConfigError,
  isTypedResource,
  type ResourceRef,
  type TypedResource,
} from '@keelson/contracts'
import { callOption } from './call-option.ts'
import type { ObjectContext } from './contexts.ts'
import { type FilterSet, filtersOf } from './filters.ts'
import { type Families, HANDLER_KINDS, type HandlerKind, type KindTraits, type Specifics } from './handler-kinds.ts'
import { type HandlerResource, type KindChoice, kindChoiceOf } from './kinds.ts'
import {
  conditionOf,
  type FailurePolicy,
  fieldOf,
  flagOf,
  formerIdsOf,
  kindsOf,
  type Options,
  policyOf,
} from './options.ts'

interface Common extends KindChoice {
  readonly id: string
  /** The row of the handler's kind in `HANDLER_KINDS`. */
  readonly traits: KindTraits
  /** The typed resource that the handler was registered on, whose schema parses the spec. */
  readonly typed: TypedResource | undefined
  /** The path that the option `field` names. It is empty for a handler on the whole object. */
  readonly field: readonly string[]
  readonly filters: FilterSet
  readonly policy: FailurePolicy
  readonly formerly: readonly string[]
  readonly storesResult: boolean
  /** The type of the status condition that reports on the handler. */
  readonly condition: string | undefined
  /** The kinds of a generate handler's children, or those that another handler waits for. */
  readonly kinds: readonly ResourceRef<unknown>[] | undefined
  /** The objects that the handler matches must carry our finalizer. */
  readonly needsFinalizer: boolean
  readonly concurrency: { readonly keyOf: (context: ObjectContext) => string; readonly limit: number } | undefined
  /** The user's function, wrapped in the operator's middleware. */
  readonly run: (context: object) => unknown
}

export type Handler<Kind extends HandlerKind = HandlerKind> = Common & Specifics & { readonly kind: Kind }
/** A handler whose calls the planner decides, and that can have a record in the stored state. */
export type PlannedHandler = Handler<Exclude<HandlerKind, 'event' | 'index'>>
export type ChangeHandler = Handler<Families['change']>
export type LevelHandler = Handler<Families['level']>

export function isPlanned(handler: Handler): handler is PlannedHandler {
  return handler.traits.family !== 'event' && handler.traits.family !== 'index'
}

export function isChange(handler: Handler): handler is ChangeHandler {
  return handler.traits.family === 'change'
}

export function isLevel(handler: Handler): handler is LevelHandler {
  return handler.traits.family === 'level'
}

export function isCleanup(handler: Handler): handler is Handler<'delete'> {
  return handler.traits.isCleanup
}

export function ofKind<Kind extends HandlerKind>(handlers: readonly Handler[], kind: Kind): Handler<Kind>[] {
  return handlers.filter((handler) => handler.kind === kind) as Handler<Kind>[]
}

export function handlerOf(
  kind: HandlerKind,
  resource: HandlerResource,
  options: Options,
  run: Handler['run'],
): Handler {
  const { id } = options
  const traits = HANDLER_KINDS[kind]
  const where = `the ${kind} handler '${id}'`
  const formerly = formerIdsOf(options, where)
  const needsFinalizer =
    traits.finalizer === 'unless-optional'
      ? !flagOf(options, 'optional', where)
      : flagOf(options, 'finalizer', where, traits.finalizer === 'by-default')
  const policy = policyOf(options, where, traits.errors)
  return {
    ...kindChoiceOf(resource),
    ...({ kind, ...traits.parse(options, where) } as Specifics),
    id,
    traits,
    typed: isTypedResource(resource) ? resource : undefined,
    field: fieldOf(options.field, where),
    filters: filtersOf(options, where),
    policy: traits.options.includes('timeout') ? policy : { ...policy, timeout: Infinity },
    storesResult: flagOf(options, 'result', where),
    condition: conditionOf(options, where),
    kinds: kindsOf(options, where),
    concurrency: concurrencyOf(kind, options, where),
    formerly,
    needsFinalizer,
    run,
  }
}

/** A key that the user gave starts with `key:`, so that it cannot equal the default key of some handler. */
function concurrencyOf(kind: HandlerKind, { id, concurrency }: Options, where: string): Common['concurrency'] {
  if (concurrency === undefined) return undefined
  checkOptions(concurrency, ['key', 'limit'], `'concurrency' of ${where}`)
  const { key, limit = 0 } = concurrency as { key?: string | ((context: ObjectContext) => unknown); limit?: number }
  checkCount(limit, 1, `The concurrency limit of ${where}`)
  const checked = (value: unknown): string => {
    if (typeof value === 'string') return `key:${value}`
    throw new ConfigError(`The concurrency key of ${where} is of type ${typeof value}. Use a string.`)
  }
  if (typeof key === 'function')
    return { limit, keyOf: (context) => checked(callOption({ kind, id }, 'The concurrency key', () => key(context))) }
  const fixed = key === undefined ? undefined : checked(key)
  return { limit, keyOf: ({ resource }) => fixed ?? `handler:${resource.plural}.${resource.group}/${kind}/${id}` }
}
