import {
  checkOptions,
  ConfigError,
  describeSelector,
  isTypedResource,
  type Login,
  namedSelectorOf,
  type ResourceRef,
  type ResourceSelector,
  type TypedResource,
} from '@keelson/contracts'
import type {
  BodyOf,
  ChangeContext,
  CreateContext,
  DeleteContext,
  Essence,
  LoginContext,
  UpdateContext,
} from './contexts.ts'
import type { FieldOf, ValueAt } from './field-types.ts'
import {
  checkId,
  type FailurePolicy,
  fieldOf,
  HANDLER_OPTIONS,
  type HandlerOptions,
  policyOf,
  type UpdateOptions,
} from './options.ts'

export interface ChangeHandler {
  readonly kind: 'create' | 'update' | 'delete'
  readonly id: string
  readonly selector: ResourceSelector
  readonly typed: TypedResource | undefined
  /** Empty for the whole object. */
  readonly field: readonly string[]
  readonly policy: FailurePolicy
  readonly run: (context: ChangeContext<string, string, unknown, unknown>) => unknown
}

export interface LoginHandler {
  readonly id: string
  readonly run: (context: LoginContext) => Login | undefined | Promise<Login | undefined>
}

/** `operator.on`. Handlers of one kind run in the order of registration, and what they return is ignored. */
export interface On {
  /**
   * Runs until it has succeeded once for each object, including those that existed before the operator.
   *
   * @example
   * operator.on.create(Database, 'provision', ({ name, spec }) => cloud.createServer(name, spec.sizeGb))
   */
  create<Ref extends ResourceRef<unknown>>(
    resource: Ref,
    idOrOptions: string | HandlerOptions,
    handler: (context: CreateContext<Ref>) => unknown,
  ): void
  /**
   * Runs when the object, or one field of it, differs from what this handler last saw.
   *
   * @example
   * operator.on.update(Database, { id: 'resize', field: 'spec.sizeGb' }, ({ name, after }) => cloud.resize(name, after))
   */
  update<Ref extends ResourceRef<unknown>, const Field extends FieldOf<BodyOf<Ref>> | undefined = undefined>(
    resource: Ref,
    idOrOptions: string | UpdateOptions<Field>,
    handler: (
      context: UpdateContext<Ref, Field extends undefined ? Essence<BodyOf<Ref>> : ValueAt<BodyOf<Ref>, Field>>,
    ) => unknown,
  ): void
  /**
   * Runs when the object is deleted. A finalizer holds the object until it has succeeded.
   *
   * @example
   * operator.on.delete(Database, 'teardown', ({ name }) => cloud.deleteServer(name))
   */
  delete<Ref extends ResourceRef<unknown>>(
    resource: Ref,
    idOrOptions: string | HandlerOptions,
    handler: (context: DeleteContext<Ref>) => unknown,
  ): void
  /**
   * Supplies credentials, at the start and whenever they expire or are refused. The first handler to return some wins.
   *
   * @example
   * operator.on.login('vault', async () => ({ token: await vault.token() }))
   */
  login(idOrOptions: string | { readonly id: string }, handler: LoginHandler['run']): void
}

export interface Registry {
  readonly on: On
  readonly handlers: readonly ChangeHandler[]
  readonly logins: readonly LoginHandler[]
  /** Refuses any later handler: objects would already have been handled without it. */
  seal(): void
}

export function createRegistry(): Registry {
  const handlers: ChangeHandler[] = []
  const logins: LoginHandler[] = []
  let isSealed = false

  function declare(
    kind: string,
    idOrOptions: unknown,
    run: unknown,
    known: readonly string[],
  ): { options: UpdateOptions<unknown>; where: string } {
    const options = (
      typeof idOrOptions === 'object' && idOrOptions ? idOrOptions : { id: idOrOptions }
    ) as HandlerOptions
    const where = typeof options.id === 'string' ? `the ${kind} handler '${options.id}'` : `on.${kind}`
    checkOptions(options, known, where)
    checkId(options.id, `on.${kind}`)
    if (typeof run !== 'function')
      throw new ConfigError(`There is no function for ${where}. Pass it as the last argument.`)
    if (isSealed)
      throw new ConfigError(`The operator has started, so it is too late for ${where}. Register it earlier.`)
    return { options, where }
  }

  const onChange =
    (kind: ChangeHandler['kind'], known: readonly string[]) =>
    (resource: ResourceRef<unknown>, idOrOptions: unknown, run: unknown): void => {
      const selector = namedSelectorOf(resource)
      const { options, where } = declare(kind, idOrOptions, run, known)
      const handler: ChangeHandler = {
        kind,
        id: options.id,
        selector,
        typed: isTypedResource(resource) ? resource : undefined,
        field: fieldOf(options.field, where),
        policy: policyOf(options, where),
        run: run as ChangeHandler['run'],
      }
      // Different spellings of one kind can only be told once discovery has spoken; the runner checks again then.
      const same = handlers.filter((other) => JSON.stringify(other.selector) === JSON.stringify(selector))
      checkUniqueIds([...same, handler], describeSelector(selector))
      handlers.push(handler)
    }

  return {
    handlers,
    logins,
    seal: () => void (isSealed = true),
    on: {
      create: onChange('create', HANDLER_OPTIONS),
      update: onChange('update', [...HANDLER_OPTIONS, 'field']),
      delete: onChange('delete', HANDLER_OPTIONS),
      login(idOrOptions, run): void {
        const { id } = declare('login', idOrOptions, run, ['id']).options
        checkUniqueIds(
          [...logins, { id }].map((login) => ({ kind: 'login', id: login.id })),
          'the operator',
        )
        logins.push({ id, run })
      },
    },
  }
}

export function checkUniqueIds(handlers: readonly { kind: string; id: string }[], owner: string): void {
  const repeated = handlers.find(
    ({ kind, id }, index) => handlers.findIndex((other) => other.kind === kind && other.id === id) < index,
  )
  if (repeated)
    throw new ConfigError(
      `Two ${repeated.kind} handlers of ${owner} have the id '${repeated.id}'. Give each its own id.`,
    )
}
