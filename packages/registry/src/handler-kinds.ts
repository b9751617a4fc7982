// The one table of what differs between the kinds of handler: their options, their family and their traits. When each
// kind has work, and what its success records, is decided in the planner: see `hasWork` and `finish` in causation.

import { checkChoice, ConfigError, type Duration, parseWait } from '@keelson/contracts'
import { callOption } from './call-option.ts'
import type { ObjectContext } from './contexts.ts'
import { GENERATE_OPTIONS, type Generating, generatingOf, type Level, LEVEL_OPTIONS, levelOf } from './levels.ts'
import { FAILURE_OPTIONS, type FailurePolicy, flagOf, type Options } from './options.ts'
import { TIMER_OPTIONS, type Timing, timingOf } from './timers.ts'

type Delay = (context: ObjectContext) => number

/** The settings that only some kinds of handler have, as `parse` returns them. Durations are in milliseconds. */
export type Specifics =
  | { readonly kind: 'create'; readonly onRestore: 'create' | 'adopt' | undefined }
  | { readonly kind: 'update' }
  | { readonly kind: 'field' }
  | { readonly kind: 'delete'; readonly outlastsMismatch: boolean }
  | { readonly kind: 'resume'; readonly deleted: boolean }
  | ({ readonly kind: 'timer'; readonly initialDelay: Delay; readonly jitter: number } & Timing)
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

/** The kinds in each family. The compiler checks the rows of the table against this. */
export interface Families {
  readonly change: 'create' | 'update' | 'field' | 'delete' | 'resume'
  readonly level: 'reconcile' | 'status' | 'generate'
  readonly timer: 'timer'
  readonly daemon: 'daemon'
  readonly event: 'event'
  readonly index: 'index'
}

export interface KindTraits {
  /** The family decides when a handler is due and how it is called. docs/architecture.md describes each family. */
  readonly family: keyof Families
  /** The names of the options that the kind accepts. Any other option is refused. */
  readonly options: readonly string[]
  /** What the context's `before` holds: the value at the handler's last success, the present value, or nothing. */
  readonly before: 'baseline' | 'present' | 'none'
  /**
   * Whether the handler needs our finalizer. With `unless-optional`, the option `optional` turns the finalizer off.
   * With the other two values, the option `finalizer` decides, and defaults to false (`on-request`) or true
   * (`by-default`).
   */
  readonly finalizer: 'on-request' | 'by-default' | 'unless-optional'
  /** The default of the option `errors`. */
  readonly errors: FailurePolicy['errors']
  /**
   * The handler runs during deletion. Its work cannot be undone, so the object is read from the API server again before
   * each of its steps.
   */
  readonly isCleanup: boolean
  /** The handler is not called until every create handler has succeeded. */
  readonly waitsForCreation: boolean
  /** The handler is called even if the spec does not fit its schema. */
  readonly acceptsInvalidSpec: boolean
  /** What the handler returns is written to the status by server-side apply. */
  readonly declaresStatus: boolean
  /** The level at which a success is logged. */
  readonly successLevel: 'info' | 'debug'
  /** The operator's option `events.fromLogs` applies to the handler's logger. */
  readonly postsLogs: boolean
  readonly hasMiddleware: boolean
}

interface Row<Kind extends HandlerKind> extends KindTraits {
  readonly family: { [Family in keyof Families]: Kind extends Families[Family] ? Family : never }[keyof Families]
  /** Checks the kind's own options. `where` names the handler in error messages. */
  readonly parse: (options: Options, where: string) => Omit<Specifics & { readonly kind: Kind }, 'kind'>
}

const FILTERS = ['id', 'labels', 'annotations', 'field', 'value', 'when']
const CALL_OPTIONS = [...FILTERS, ...FAILURE_OPTIONS, 'formerly', 'result', 'concurrency', 'condition']
const except = (...names: string[]): string[] => CALL_OPTIONS.filter((name) => !names.includes(name))

/** A row lists only the traits in which its kind differs from these. */
const DEFAULT_TRAITS = {
  before: 'present',
  finalizer: 'on-request',
  errors: 'temporary',
  isCleanup: false,
  waitsForCreation: false,
  acceptsInvalidSpec: false,
  declaresStatus: false,
  successLevel: 'debug',
  postsLogs: true,
  hasMiddleware: true,
  parse: (): object => ({}),
} as const
const CHANGE = { ...DEFAULT_TRAITS, family: 'change', successLevel: 'info' } as const
const LEVEL = {
  ...DEFAULT_TRAITS,
  family: 'level',
  options: [...except('result'), ...LEVEL_OPTIONS],
  parse: levelOf,
} as const

export const HANDLER_KINDS: { readonly [Kind in HandlerKind]: Row<Kind> } = {
  create: {
    ...CHANGE,
    options: [...CALL_OPTIONS, 'kinds', 'onRestore'],
    before: 'none',
    parse({ onRestore }, where) {
      checkChoice(onRestore, ['create', 'adopt'], `'onRestore' of ${where}`)
      return { onRestore: onRestore as 'create' | 'adopt' | undefined }
    },
  },
  update: { ...CHANGE, options: [...CALL_OPTIONS, 'kinds', 'from', 'to'], before: 'baseline', waitsForCreation: true },
  field: {
    ...CHANGE,
    options: [...CALL_OPTIONS, 'kinds', 'from', 'to'],
    before: 'baseline',
    parse({ field }, where) {
      if (field !== undefined) return {}
      throw new ConfigError(
        `There is no field for ${where}. Pass options such as { id: 'resize', field: 'spec.size' }.`,
      )
    },
  },
  delete: {
    ...CHANGE,
    options: [...CALL_OPTIONS, 'kinds', 'optional', 'onMismatch'],
    finalizer: 'unless-optional',
    isCleanup: true,
    acceptsInvalidSpec: true,
    parse({ onMismatch }, where) {
      checkChoice(onMismatch, ['release', 'keep'], `'onMismatch' of ${where}`)
      return { outlastsMismatch: onMismatch === 'keep' }
    },
  },
  resume: {
    ...CHANGE,
    options: [...CALL_OPTIONS, 'deleted'],
    waitsForCreation: true,
    parse: (options, where) => ({ deleted: flagOf(options, 'deleted', where) }),
  },
  timer: {
    ...DEFAULT_TRAITS,
    family: 'timer',
    options: [...CALL_OPTIONS, 'kinds', ...TIMER_OPTIONS, 'initialDelay', 'jitter', 'finalizer'],
    waitsForCreation: true,
    parse: (options, where) => ({
      ...timingOf(options, where),
      initialDelay: initialDelayOf('timer', options, where),
      jitter: waitOf(options, 'jitter', where, 0),
    }),
  },
  daemon: {
    ...DEFAULT_TRAITS,
    family: 'daemon',
    options: [...except('timeout', 'concurrency'), 'initialDelay', 'abortAfter', 'abandonAfter', 'finalizer'],
    finalizer: 'by-default',
    successLevel: 'info',
    parse: (options, where) => ({
      initialDelay: initialDelayOf('daemon', options, where),
      abortAfter: waitOf(options, 'abortAfter', where, 0),
      abandonAfter: waitOf(options, 'abandonAfter', where, '30s'),
    }),
  },
  reconcile: LEVEL,
  status: { ...LEVEL, declaresStatus: true },
  generate: {
    ...LEVEL,
    options: [...LEVEL.options, ...GENERATE_OPTIONS],
    declaresStatus: true,
    parse: (options, where) => ({ ...levelOf(options, where), ...generatingOf(options, where) }),
  },
  event: {
    ...DEFAULT_TRAITS,
    family: 'event',
    options: [...FILTERS, 'timeout', 'result'],
    acceptsInvalidSpec: true,
    // An event handler runs at every change, and may be registered on Events. Posting its logs as Events could loop.
    postsLogs: false,
  },
  index: {
    ...DEFAULT_TRAITS,
    family: 'index',
    options: [...FILTERS, ...FAILURE_OPTIONS],
    errors: 'ignored',
    // Middleware is asynchronous, and an index function is often synchronous.
    hasMiddleware: false,
  },
}

/** Reads a duration that may be 0. */
function waitOf(options: Options, name: string, where: string, fallback: Duration): number {
  return parseWait((options[name] ?? fallback) as Duration, `'${name}' of ${where}`)
}

function initialDelayOf(kind: HandlerKind, { id, initialDelay = 0 }: Options, where: string): Delay {
  const parse = (value: unknown): number => parseWait(value as Duration, `'initialDelay' of ${where}`)
  if (typeof initialDelay === 'function')
    return (context) => parse(callOption({ kind, id }, 'The initial delay', () => (initialDelay as Delay)(context)))
  const fixed = parse(initialDelay)
  return () => fixed
}
