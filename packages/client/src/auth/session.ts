// Holds the current credentials and renews them. Concurrent callers share a single renewal.

import { createSecureContext } from 'node:tls'
import {
  checkOptions,
  type Clock,
  ConfigError,
  formatDuration,
  KeelsonError,
  type Login,
  type LoginFunction,
  messageOf,
  onAbort,
  unlessAborted,
} from '@keelson/contracts'
import type { Access, Credentials, Endpoint, LoadContext } from './access.ts'

export interface Session {
  readonly endpoint: Endpoint
  /** Returns the current credentials without waiting, or undefined if they are due for renewal or being renewed. */
  ready(): Credentials | undefined
  current(): Promise<Credentials>
  /** Renews credentials that got a 401. Returns undefined if their source returns the same credentials again. */
  replace(rejected: Credentials): Promise<Credentials | undefined>
}

export interface SessionOptions {
  readonly locate: () => Promise<Access>
  readonly login: LoginFunction | undefined
  readonly timeout: number
  readonly clock: Clock
  readonly closed: AbortSignal
}

/**
 * The shortest time between two renewals. This limits the load on a credential source that fails, or that returns
 * credentials which are already expired or rejected.
 */
const MIN_INTERVAL_MS = 1000

export async function openSession({ locate, login, timeout, clock, closed }: SessionOptions): Promise<Session> {
  async function withDeadline<T>(
    rejected: Credentials | undefined,
    load: (context: LoadContext) => Promise<T>,
  ): Promise<T> {
    const controller = new AbortController()
    const late = `Getting credentials took more than ${formatDuration(timeout)}. Check the credential plugin or login handler.`
    const cancel = clock.after(timeout, () => controller.abort(new ConfigError(late)))
    const unlink = onAbort(closed, (reason) => controller.abort(reason))
    try {
      return await unlessAborted(load({ signal: controller.signal, rejected, now: clock.now() }), controller.signal)
    } finally {
      cancel()
      unlink()
    }
  }

  const access = login ? await withDeadline(undefined, (first) => loginAccess(login, first, locate)) : await locate()
  const { endpoint } = access
  let held: Credentials | undefined
  let pending: Promise<Credentials> | undefined
  let renewAt = 0
  let retryAt = 0
  let failure: unknown

  function renew(rejected: Credentials | undefined): Promise<Credentials> {
    pending ??= withDeadline(rejected, async (context) => {
      const credentials = await access.load(context)
      return checked({ ...credentials, ca: credentials.ca ?? (await access.loadCa()) }, endpoint)
    })
      .then(
        (credentials) => {
          const now = clock.now()
          const life = (credentials.expiresAt?.getTime() ?? Infinity) - now
          // Renew a little early, so that credentials do not expire while a request is on its way to the server.
          renewAt = now + Math.max(MIN_INTERVAL_MS, life - Math.min(10_000, life / 10) || 0)
          if (rejected && isSame(credentials, rejected)) retryAt = now + MIN_INTERVAL_MS
          failure = undefined
          return (held = credentials)
        },
        (error: unknown) => {
          failure = error
          renewAt = 0
          retryAt = clock.now() + MIN_INTERVAL_MS
          throw error
        },
      )
      .finally(() => (pending = undefined))
    return pending
  }

  function current(): Promise<Credentials> {
    if (pending) return pending
    if (held && clock.now() < renewAt) return Promise.resolve(held)
    return failure && clock.now() < retryAt ? Promise.reject(failure) : renew(undefined)
  }

  await current()
  return {
    endpoint,
    current,
    ready: () => (!pending && clock.now() < renewAt ? held : undefined),
    async replace(rejected): Promise<Credentials | undefined> {
      const next = await (held === rejected && clock.now() >= retryAt ? renew(rejected) : current())
      return isSame(next, rejected) ? undefined : next
    },
  }
}

async function loginAccess(login: LoginFunction, first: LoadContext, locate: () => Promise<Access>): Promise<Access> {
  const ask = async ({ signal, rejected }: LoadContext): Promise<Login> => {
    try {
      const answer = await login({ signal, rejected })
      checkOptions(
        answer,
        ['token', 'cert', 'key', 'username', 'password', 'insecure', 'expiresAt', 'server', 'ca'],
        "a login's result",
      )
      if (typeof (answer.insecure ?? false) !== 'boolean')
        throw new ConfigError("A login's insecure must be true or false.")
      if (answer.expiresAt === undefined || answer.expiresAt instanceof Date) return answer
      throw new ConfigError("A login's expiresAt must be a Date.")
    } catch (error) {
      if (error instanceof KeelsonError) throw error
      throw new ConfigError(`The login failed: ${messageOf(error)}`, { cause: error })
    }
  }
  let unused: Login | undefined = await ask(first)
  const { server, ca, insecure } = unused
  const cluster = server ? { endpoint: { server, namespace: 'default' }, loadCa: async () => ca } : await locate()
  return {
    endpoint: { ...cluster.endpoint, ...(insecure !== undefined && { insecure }), source: 'the login' },
    loadCa: cluster.loadCa,
    async load(context): Promise<Credentials> {
      const answer = unused ?? (await ask(context))
      unused = undefined
      return answer.username ? { ...answer, basic: `${answer.username}:${answer.password ?? ''}` } : answer
    },
  }
}

function checked(credentials: Credentials, { server, source }: Endpoint): Credentials {
  const { cert, key, basic } = credentials
  if (typeof (credentials.token ?? '') !== 'string') throw new ConfigError(`The token from ${source} must be a string.`)
  const token = credentials.token?.trim()
  if (token && /[^\x21-\x7e]/.test(token)) {
    throw new ConfigError(`The token from ${source} holds spaces or special characters. Copy it again, whole.`)
  }
  // Plain HTTP needs no credentials: it is how `kubectl proxy` is reached, and that proxy adds them itself.
  if (!token && !cert && !basic && !server.startsWith('http:')) {
    throw new ConfigError(
      `There are no credentials in ${source}, and Keelson does not connect anonymously. ` +
        'Supply a token, a client certificate or an exec plugin.',
    )
  }
  try {
    if (!cert !== !key) throw new Error('one of the two is missing')
    if (cert) createSecureContext({ cert, key })
  } catch (error) {
    throw new ConfigError(`The client certificate and key from ${source} are no usable pair: ${messageOf(error)}.`)
  }
  return { ...credentials, token }
}

function isSame(left: Credentials, right: Credentials): boolean {
  return left.token === right.token && left.cert === right.cert && left.basic === right.basic
}
