import { checkOptions, ConfigError, describeSelector, type Login } from '@keelson/contracts'
import { checkClashes, checkUniqueIds, withSameSpelling } from './clashes.ts'
import type { ActivityContext, LoginContext, ProbeContext } from './contexts.ts'
import { HANDLER_KINDS, type HandlerKind } from './handler-kinds.ts'
import { type Handler, handlerOf } from './handlers.ts'
import type { HandlerResource } from './kinds.ts'
import { callThrough, type HandlerCall, type Middleware } from './middleware.ts'
import type { On } from './on.ts'
import { checkId, durationOf, FAILURE_OPTIONS, type FailurePolicy, type Options, policyOf } from './options.ts'
import { ADMISSION_OPTIONS, type AdmissionHandler, admissionOf, type Conversion, conversionOf } from './webhooks.ts'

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
  /** Undefined if the handler has no failure options, so that its first error fails the login. */
  readonly policy: FailurePolicy | undefined
  readonly run: (context: LoginContext) => Login | undefined | Promise<Login | undefined>
}

export interface ProbeHandler {
  readonly kind: 'probe'
  readonly id: string
  readonly timeout: number
  readonly run: (context: ProbeContext) => unknown
}

/** The default timeout of a probe is just under the second that the kubelet waits by default. */
const PROBE_TIMEOUT_MS = 800

export interface Registry {
  readonly on: On
  /** The handlers on objects, in the order of registration. */
  readonly handlers: readonly Handler[]
  readonly activities: readonly Activity[]
  readonly logins: readonly LoginHandler[]
  readonly probes: readonly ProbeHandler[]
  readonly admissions: readonly AdmissionHandler[]
  readonly conversions: readonly Conversion[]
  use(middleware: Middleware): void
  /** Lets the test kit add an outermost middleware, even after the start. Returns a function that removes it. */
  observe(middleware: Middleware): () => void
  add(kind: HandlerKind, resource: HandlerResource, idOrOptions: unknown, run: unknown): Handler
  /** Refuses any later handler, because objects would already have been handled without it. */
  seal(): void
}

export function createRegistry(): Registry {
  const handlers: Handler[] = []
  const activities: Activity[] = []
  const logins: LoginHandler[] = []
  const probes: ProbeHandler[] = []
  const admissions: AdmissionHandler[] = []
  const conversions: Conversion[] = []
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
    checkOpen(where)
    return options
  }

  function checkOpen(what: string): void {
    if (isSealed) throw new ConfigError(`The operator has started, so it is too late for ${what}. Register it earlier.`)
  }

  function add(kind: HandlerKind, resource: HandlerResource, idOrOptions: unknown, run: unknown): Handler {
    const options = declare(kind, idOrOptions, run, HANDLER_KINDS[kind].options)
    const own = run as Handler['run']
    const handler = handlerOf(
      kind,
      resource,
      options,
      HANDLER_KINDS[kind].hasMiddleware ? wrap(kind, options.id, own) : own,
    )
    checkClashes(withSameSpelling(handlers, handler), describeSelector(handler.selector) || 'several kinds')
    handlers.push(handler)
    return handler
  }

  /** The list of middleware is read at each call, since middleware may be added after the handler. */
  function wrap(kind: HandlerKind | AdmissionHandler['kind'], id: string, run: Handler['run']): Handler['run'] {
    return (context) =>
      middleware.length === 0
        ? run(context)
        : callThrough(middleware, { kind, id, context } as HandlerCall, () => run(context))
  }

  const onObjects =
    (kind: HandlerKind) =>
    (resource: HandlerResource, idOrOptions: unknown, run: unknown): void =>
      void add(kind, resource, idOrOptions, run)

  const onAdmission =
    (kind: AdmissionHandler['kind']) =>
    (resource: HandlerResource, idOrOptions: unknown, run: unknown): void => {
      const options = declare(kind, idOrOptions, run, ADMISSION_OPTIONS)
      const handler = admissionOf(kind, resource, options, wrap(kind, options.id, run as Handler['run']))
      checkUniqueIds(withSameSpelling(admissions, handler), describeSelector(handler.selector) || 'several kinds')
      admissions.push(handler)
    }

  const onActivity =
    (kind: Activity['kind']): On['startup'] =>
    (idOrOptions, run) => {
      const options = declare(kind, idOrOptions, run, ['id', ...FAILURE_OPTIONS])
      // Cleanup handlers are not retried by default, because a failing cleanup would delay every shutdown by the whole
      // grace period.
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
    admissions,
    conversions,
    add,
    use(added): void {
      if (typeof added !== 'function')
        throw new ConfigError('operator.use takes a function, such as (call, next) => next().')
      checkOpen('middleware')
      middleware.push(added)
    },
    observe(added): () => void {
      middleware.unshift(added)
      return () => void middleware.splice(middleware.indexOf(added), middleware.includes(added) ? 1 : 0)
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
      validate: onAdmission('validate'),
      mutate: onAdmission('mutate'),
      convert(hub, spokes): void {
        checkOpen('on.convert')
        const conversion = conversionOf(hub, spokes)
        if (conversions.some(({ path }) => path === conversion.path))
          throw new ConfigError(`on.convert is called twice for ${hub.kind}. Give all its versions in one call.`)
        conversions.push(conversion)
      },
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
        const options = declare('login', idOrOptions, run, ['id', ...FAILURE_OPTIONS])
        const hasPolicy = FAILURE_OPTIONS.some((name) => options[name] !== undefined)
        const policy = hasPolicy ? policyOf(options, `the login handler '${options.id}'`, 'temporary') : undefined
        const login = { kind: 'login', id: options.id, policy, run } as const
        checkUniqueIds([...logins, login], 'the operator')
        logins.push(login)
      },
    },
  }
}
