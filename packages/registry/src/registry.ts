import { checkOptions, ConfigError, describeSelector, type Login } from '@keelson/contracts'
import type { ActivityContext, LoginContext, ProbeContext } from './contexts.ts'
import { type Handler, type HandlerKind, handlerOf, isLevel, KNOWN_OPTIONS } from './handlers.ts'
import type { HandlerResource } from './kinds.ts'
import { callThrough, type HandlerCall, type Middleware } from './middleware.ts'
import type { On } from './on.ts'
import { checkId, durationOf, FAILURE_OPTIONS, type FailurePolicy, type Options, policyOf } from './options.ts'

/** A startup or cleanup handler. */
export interface Activity {
  readonly kind: 'startup' | 'cleanup'
  readonly id: string
  readonly policy: FailurePolicy
  readonly run: (context: ActivityContext) => unknown
}

export interface LoginHandler {
  readonly kind: 'login'
  readonly id: string
  readonly run: (context: LoginContext) => Login | undefined | Promise<Login | undefined>
}

export interface ProbeHandler {
  readonly kind: 'probe'
  readonly id: string
  readonly timeout: number
  readonly run: (context: ProbeContext) => unknown
}

/** Just under the second that the kubelet waits by default. */
const PROBE_TIMEOUT_MS = 800

export interface Registry {
  readonly on: On
  /** In the order of registration. */
  readonly handlers: readonly Handler[]
  readonly activities: readonly Activity[]
  readonly logins: readonly LoginHandler[]
  readonly probes: readonly ProbeHandler[]
  use(middleware: Middleware): void
  add(kind: HandlerKind, resource: HandlerResource, idOrOptions: unknown, run: unknown): Handler
  /** Refuses any later handler: objects would already have been handled without it. */
  seal(): void
}

export function createRegistry(): Registry {
  const handlers: Handler[] = []
  const activities: Activity[] = []
  const logins: LoginHandler[] = []
  const probes: ProbeHandler[] = []
  const middleware: Middleware[] = []
  let isSealed = false

  function declare(kind: string, idOrOptions: unknown, run: unknown, known: readonly string[]): Options {
    const options = (typeof idOrOptions === 'object' && idOrOptions ? idOrOptions : { id: idOrOptions }) as Options
    const method = kind === 'index' ? 'operator.index' : `on.${kind}`
    const where = typeof options.id === 'string' ? `the ${kind} handler '${options.id}'` : method
    checkOptions(options, known, where)
    checkId(options.id, method)
    if (typeof run !== 'function')
      throw new ConfigError(`There is no function for ${where}. Pass it as the last argument.`)
    if (isSealed)
      throw new ConfigError(`The operator has started, so it is too late for ${where}. Register it earlier.`)
    return options
  }

  function add(kind: HandlerKind, resource: HandlerResource, idOrOptions: unknown, run: unknown): Handler {
    const options = declare(kind, idOrOptions, run, KNOWN_OPTIONS[kind])
    const handler = handlerOf(kind, resource, options, wrap(kind, options.id, run as Handler['run']))
    // Different spellings of one kind can only be told once discovery has spoken; the runner checks again then.
    const spelling = JSON.stringify(handler.selector)
    const same = handlers.filter(
      ({ selector, many }) => JSON.stringify(selector) === spelling && many?.where === handler.many?.where,
    )
    checkClashes([...same, handler], describeSelector(handler.selector) || 'several kinds')
    handlers.push(handler)
    return handler
  }

  /** Middleware may be added after the handler. Index functions go without, as they are often synchronous. */
  function wrap(kind: HandlerKind, id: string, run: Handler['run']): Handler['run'] {
    if (kind === 'index') return run
    return (context) =>
      middleware.length === 0
        ? run(context)
        : callThrough(middleware, { kind, id, context } as HandlerCall, () => run(context))
  }

  const onObjects =
    (kind: HandlerKind) =>
    (resource: HandlerResource, idOrOptions: unknown, run: unknown): void =>
      void add(kind, resource, idOrOptions, run)

  const onActivity =
    (kind: Activity['kind']): On['startup'] =>
    (idOrOptions, run) => {
      const options = declare(kind, idOrOptions, run, ['id', ...FAILURE_OPTIONS])
      // Retrying whatever a cleanup throws would hold every stop for the whole grace period.
      const policy = policyOf(
        options,
        `the ${kind} handler '${options.id}'`,
        kind === 'cleanup' ? 'permanent' : 'temporary',
      )
      const activity = { kind, id: options.id, policy, run }
      checkUniqueIds([...activities, activity], 'the operator')
      activities.push(activity)
    }

  return {
    handlers,
    activities,
    logins,
    probes,
    add,
    use(added): void {
      if (typeof added !== 'function')
        throw new ConfigError('operator.use takes a function, such as (call, next) => next().')
      if (isSealed) throw new ConfigError('The operator has started, so it is too late for middleware. Add it earlier.')
      middleware.push(added)
    },
    seal: () => void (isSealed = true),
    on: {
      create: onObjects('create'),
      update: onObjects('update'),
      field: onObjects('field'),
      delete: onObjects('delete'),
      resume: onObjects('resume'),
      reconcile: onObjects('reconcile'),
      status: onObjects('status'),
      generate: onObjects('generate'),
      timer: onObjects('timer'),
      daemon: onObjects('daemon'),
      event: onObjects('event'),
      startup: onActivity('startup'),
      cleanup: onActivity('cleanup'),
      probe(idOrOptions, run): void {
        const options = declare('probe', idOrOptions, run, ['id', 'timeout'])
        const timeout = durationOf(options, 'timeout', `the probe '${options.id}'`) ?? PROBE_TIMEOUT_MS
        const probe = { kind: 'probe', id: options.id, timeout, run } as const
        checkUniqueIds([...probes, probe], 'the operator')
        probes.push(probe)
      },
      login(idOrOptions, run): void {
        const login = { kind: 'login', id: declare('login', idOrOptions, run, ['id']).id, run } as const
        checkUniqueIds([...logins, login], 'the operator')
        logins.push(login)
      },
    },
  }
}

/** For the handlers of one resource. */
export function checkClashes(handlers: readonly Handler[], owner: string): void {
  checkUniqueIds(handlers, owner)
  // They would share a field manager, and each would remove the status of the other.
  const declaring = handlers.filter(({ kind }) => kind === 'status' || kind === 'generate')
  checkUniqueIds(
    declaring.map(({ id }) => ({ kind: 'status or generate', id })),
    owner,
  )
  const conditions = handlers
    .filter(isLevel)
    .flatMap(({ condition, filters }) => (condition && isUnfiltered(filters) ? condition : []))
  const shared = conditions.find((condition, index) => conditions.indexOf(condition) < index)
  if (shared)
    throw new ConfigError(
      `Two handlers of ${owner} keep the condition '${shared}', and would overwrite each other. Give each its own.`,
    )
}

function isUnfiltered({ labels, annotations, value, when }: Handler['filters']): boolean {
  return labels.length + annotations.length === 0 && value === undefined && !when
}

/** A former id counts too: two handlers would otherwise go on from one record. */
function checkUniqueIds(
  handlers: readonly { kind: string; id: string; formerly?: readonly string[] }[],
  owner: string,
): void {
  const taken = new Set<string>()
  for (const { kind, id, formerly = [] } of handlers) {
    for (const name of new Set([id, ...formerly])) {
      if (taken.has(`${kind} ${name}`))
        throw new ConfigError(`Two ${kind} handlers of ${owner} have the id '${name}'. Give each its own id.`)
      taken.add(`${kind} ${name}`)
    }
  }
}
