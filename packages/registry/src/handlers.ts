// Handlers as the runtime sees them: options checked, defaults filled in, durations in milliseconds.

import {
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  type Duration,
  isTypedResource,
  parseDuration,
  type TypedResource,
} from '@keelson/contracts'
import type { ObjectContext } from './contexts.ts'
import { callOption, type FilterSet, filtersOf } from './filters.ts'
import { type HandlerResource, type KindChoice, kindChoiceOf } from './kinds.ts'
import { GENERATE_OPTIONS, type Generating, generatingOf, type Level, LEVEL_OPTIONS, levelOf } from './levels.ts'
import {
  checkId,
  durationOf,
  FAILURE_OPTIONS,
  type FailurePolicy,
  fieldOf,
  flagOf,
  type Options,
  policyOf,
} from './options.ts'

interface Common extends KindChoice {
  readonly id: string
  readonly typed: TypedResource | undefined
  /** Empty for the whole object. */
  readonly field: readonly string[]
  readonly filters: FilterSet
  readonly policy: FailurePolicy
  readonly formerly: readonly string[]
  readonly storesResult: boolean
  /** Needs the finalizer on the objects that it matches. */
  readonly holds: boolean
  readonly concurrency: { readonly keyOf: (context: ObjectContext) => string; readonly limit: number } | undefined
  readonly run: (context: object) => unknown
}

type Delay = (context: ObjectContext) => number

type Specifics =
  | { readonly kind: 'create'; readonly onRestore: 'create' | 'adopt' | undefined }
  | { readonly kind: 'update' }
  | { readonly kind: 'field' }
  | { readonly kind: 'delete'; readonly outlastsMismatch: boolean }
  | { readonly kind: 'resume'; readonly deleted: boolean }
  | {
      readonly kind: 'timer'
      readonly initialDelay: Delay
      readonly interval: number | undefined
      readonly idle: number | undefined
      readonly jitter: number
      readonly sharp: boolean
      readonly durable: boolean
    }
  | {
      readonly kind: 'daemon'
      readonly initialDelay: Delay
      readonly abortAfter: number
      readonly abandonAfter: number
    }
  | ({ readonly kind: 'reconcile' } & Level)
  | ({ readonly kind: 'status' } & Level)
  | ({ readonly kind: 'generate' } & Level & Generating)
  | { readonly kind: 'event' }
  | { readonly kind: 'index' }

export type HandlerKind = Specifics['kind']
export type Handler<Kind extends HandlerKind = HandlerKind> = Common & Specifics & { readonly kind: Kind }
/** Those that a plan calls, and that can have a record on the object. */
export type PlannedHandler = Handler<Exclude<HandlerKind, 'event' | 'index'>>
export type LevelHandler = Handler<'reconcile' | 'status' | 'generate'>

const FILTERS = ['id', 'labels', 'annotations', 'field', 'value', 'when']
const CALLED = [...FILTERS, ...FAILURE_OPTIONS, 'formerly', 'result', 'concurrency']
const LEVEL = [...CALLED.filter((option) => option !== 'result'), ...LEVEL_OPTIONS]

export const KNOWN_OPTIONS: Readonly<Record<HandlerKind, readonly string[]>> = {
  create: [...CALLED, 'onRestore'],
  update: [...CALLED, 'from', 'to'],
  field: [...CALLED, 'from', 'to'],
  delete: [...CALLED, 'optional', 'onMismatch'],
  resume: [...CALLED, 'deleted'],
  timer: [...CALLED, 'interval', 'sharp', 'idle', 'initialDelay', 'jitter', 'durable', 'finalizer'],
  daemon: [
    ...CALLED.filter((option) => option !== 'timeout' && option !== 'concurrency'),
    'initialDelay',
    'abortAfter',
    'abandonAfter',
    'finalizer',
  ],
  reconcile: LEVEL,
  status: LEVEL,
  generate: [...LEVEL, ...GENERATE_OPTIONS],
  event: [...FILTERS, 'timeout', 'result'],
  index: [...FILTERS, ...FAILURE_OPTIONS],
}

export function isPlanned(handler: Handler): handler is PlannedHandler {
  return handler.kind !== 'event' && handler.kind !== 'index'
}

export function isChange(handler: Handler): handler is Handler<'create' | 'update' | 'field' | 'delete' | 'resume'> {
  return ['create', 'update', 'field', 'delete', 'resume'].includes(handler.kind)
}

export function isLevel(handler: Handler): handler is LevelHandler {
  return 'watches' in handler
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
  const where = `the ${kind} handler '${id}'`
  const formerly = [options.formerly ?? []].flat() as string[]
  for (const old of formerly) checkId(old, `'formerly' of ${where}`)
  const holds =
    kind === 'delete' ? !flagOf(options, 'optional', where) : flagOf(options, 'finalizer', where, kind === 'daemon')
  return {
    ...kindChoiceOf(resource),
    ...specificsOf(kind, options, where),
    id,
    typed: isTypedResource(resource) ? resource : undefined,
    field: fieldOf(options.field, where),
    filters: filtersOf(options, where),
    policy: policyOf(options, where, kind === 'index' ? 'ignored' : 'temporary'),
    storesResult: flagOf(options, 'result', where),
    concurrency: concurrencyOf(kind, options, where),
    formerly,
    holds,
    run,
  }
}

function specificsOf(kind: HandlerKind, options: Options, where: string): Specifics {
  const flag = (name: string): boolean => flagOf(options, name, where)
  const wait = (name: string, fallback: Duration): number =>
    parseDuration((options[name] ?? fallback) as Duration, `'${name}' of ${where}`)
  switch (kind) {
    case 'create':
      checkChoice(options.onRestore, ['create', 'adopt'], `'onRestore' of ${where}`)
      return { kind, onRestore: options.onRestore as 'create' | 'adopt' | undefined }
    case 'delete':
      checkChoice(options.onMismatch, ['release', 'keep'], `'onMismatch' of ${where}`)
      return { kind, outlastsMismatch: options.onMismatch === 'keep' }
    case 'resume':
      return { kind, deleted: flag('deleted') }
    case 'field':
      if (options.field !== undefined) return { kind }
      throw new ConfigError(
        `There is no field for ${where}. Pass options such as { id: 'resize', field: 'spec.size' }.`,
      )
    case 'timer': {
      const [interval, idle] = [durationOf(options, 'interval', where), durationOf(options, 'idle', where)]
      if (flag('sharp') && !interval) throw new ConfigError(`'sharp' of ${where} needs an 'interval'. Add one.`)
      const initialDelay = delayOf(kind, options, where)
      return {
        kind,
        initialDelay,
        interval,
        idle,
        jitter: wait('jitter', 0),
        sharp: flag('sharp'),
        durable: flag('durable'),
      }
    }
    case 'daemon': {
      const initialDelay = delayOf(kind, options, where)
      return { kind, initialDelay, abortAfter: wait('abortAfter', 0), abandonAfter: wait('abandonAfter', '30s') }
    }
    case 'reconcile':
    case 'status':
      return { kind, ...levelOf(options, where) }
    case 'generate':
      return { kind, ...levelOf(options, where), ...generatingOf(options, where) }
    case 'update':
    case 'event':
    case 'index':
      return { kind }
  }
}

function delayOf(kind: HandlerKind, { id, initialDelay = 0 }: Options, where: string): Delay {
  const parse = (value: unknown): number => parseDuration(value as Duration, `'initialDelay' of ${where}`)
  if (typeof initialDelay === 'function')
    return (context) => parse(callOption({ kind, id }, 'The initial delay', () => (initialDelay as Delay)(context)))
  const fixed = parse(initialDelay)
  return () => fixed
}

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
