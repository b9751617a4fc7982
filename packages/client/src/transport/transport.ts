import {
  type ApiError,
  type Clock,
  type Fence,
  formatDuration,
  KeelsonError,
  type Logger,
  type Meter,
  parseDuration,
  type RawRequest,
  type RawResponse,
  sleep,
  type Status,
  stringifyJson,
  unlessAborted,
} from '@keelson/contracts'
import type { Credentials } from '../auth/access.ts'
import type { Session } from '../auth/session.ts'
import { ConnectionError } from '../connection-error.ts'
import { type Answer, type Fetch, fetchLines, fetchWhole } from './answers.ts'
import { type Call, openCall } from './call.ts'
import { createConnections } from './connections.ts'
import { type Action, apiError, connectionError, describeAction, statusOf } from './failures.ts'
import { decode, type Limits, malformed } from './framing.ts'
import type { Outgoing } from './line.ts'
import { createRateLimiter, type RateLimit } from './rate-limit.ts'
import { retryDelay } from './retry.ts'
import { warnOnce } from './warnings.ts'

export interface ApiRequest extends RawRequest {
  readonly action: Action
  /** False for a caller that has a backoff of its own. */
  readonly retry?: boolean
}

export interface Transport {
  /**
   * Sends a request within its deadline, again where that is safe, and throws on any answer but 2xx and 304.
   * The fence is asked last thing before each try, as a request can wait long for its turn.
   */
  send(request: ApiRequest, fence?: Fence): Promise<RawResponse>
  /** Opens a response of one JSON value a line. It has no deadline, retry or rate limit: abort the signal to end it. */
  stream(request: ApiRequest & { readonly signal: AbortSignal }): Promise<AsyncIterable<unknown>>
  /** The error for a Status that arrived inside a stream. */
  errorFor(status: Status, action: Action): ApiError
  destroy(): Promise<void>
}

export interface TransportSettings {
  readonly clock: Clock
  readonly logger: Logger
  readonly closed: AbortSignal
  readonly userAgent: string
  readonly timeout: number
  readonly pingInterval: number
  readonly limits: Limits
  readonly rateLimit: RateLimit | undefined
  readonly meter?: Meter
}

export function createTransport(session: Session, settings: TransportSettings): Transport {
  const { clock, closed, limits, meter } = settings
  const { endpoint } = session
  const { host, pathname } = new URL(endpoint.server)
  // Rancher and others serve the API below a path.
  const prefix = pathname.replace(/\/$/, '')
  const connections = createConnections(endpoint, settings.pingInterval, closed)
  const awaitTurn = settings.rateLimit && createRateLimiter(settings.rateLimit, clock)
  const warn = warnOnce(settings.logger)
  let common: { readonly credentials: Credentials; readonly headers: Outgoing['headers'] } | undefined

  function outgoing(request: ApiRequest, credentials: Credentials): Outgoing {
    const { method = 'GET', body } = request as Partial<Outgoing>
    if (credentials !== common?.credentials) {
      const headers = { accept: 'application/json', 'user-agent': settings.userAgent }
      common = {
        credentials,
        headers: { ...headers, authorization: authorizationOf(credentials), ...endpoint.headers },
      }
    }
    const headers: Record<string, string | string[] | undefined> = { ...common.headers }
    if (body !== undefined) headers['content-type'] = 'application/json'
    Object.assign(headers, request.headers)
    const path = prefix + request.path + queryString(request.query)
    return { method, path, headers, body }
  }

  /** One try, and a second if the credentials were refused and there are better ones. */
  async function ask(request: ApiRequest, call: Call, fetch: Fetch, fence?: Fence): Promise<Answer> {
    let credentials = session.ready() ?? (await unlessAborted(session.current(), call.signal()))
    for (let mayRenew = true; ; mayRenew = false) {
      const sent = outgoing(request, credentials)
      const began = clock.now()
      let answer: Answer | undefined
      try {
        let line
        while (!(line = connections.lineFor(credentials)))
          await unlessAborted(connections.grow(credentials), call.signal())
        fence?.check()
        if (call.isAborted) throw call.signal().reason
        answer = await fetch(line, sent, call, limits)
      } finally {
        meter?.request(host, sent.method, answer?.status, clock.now() - began)
      }
      const { status, headers, text } = answer
      if (headers.warning) warn(headers.warning)
      if (status < 300 || status === 304) return answer
      if (status !== 401 || !mayRenew)
        throw apiError(statusOf(status, text, headers['retry-after']), request.action, endpoint)
      const renewed = await unlessAborted(session.replace(credentials), call.signal())
      if (!renewed)
        throw apiError({ code: 401, reason: 'Unauthorized', message: 'Unauthorized' }, request.action, endpoint)
      credentials = renewed
    }
  }

  function callFor({ signal, action }: ApiRequest, fence?: Fence): Call {
    const call = openCall([signal, fence?.closed, closed], (error) =>
      error instanceof KeelsonError ? error : connectionError(error, action, endpoint),
    )
    if (call.isAborted) throw call.signal().reason
    return call
  }

  return {
    async send(given, fence): Promise<RawResponse> {
      const timeout = given.timeout === undefined ? settings.timeout : parseDuration(given.timeout, 'The timeout')
      const request = encoded(given)
      const call = callFor(request, fence)
      const deadline = clock.now() + timeout
      const cancel = clock.after(timeout, () => call.abort(timedOut(request.action, endpoint.server, timeout)))
      try {
        if (awaitTurn) await awaitTurn(call.signal())
        for (let failures = 1; ; failures++) {
          try {
            const { status, headers, text } = await ask(request, call, fetchWhole, fence)
            const isJson = text !== '' && String(headers['content-type']).includes('json')
            return { status, headers, body: isJson ? decode(text) : text }
          } catch (thrown) {
            const error = call.explain(thrown)
            const mayRetry = request.retry !== false && !call.isAborted
            const delay = mayRetry ? retryDelay(error, request.method ?? 'GET', failures, Math.random()) : undefined
            if (delay === undefined || clock.now() + delay >= deadline) throw error
            await sleep(clock, delay, call.signal())
          }
        }
      } finally {
        cancel()
        call.release()
      }
    },

    async stream(request): Promise<AsyncIterable<unknown>> {
      const call = callFor(request)
      try {
        const { values } = await ask(request, call, fetchLines)
        if (!values) throw malformed('no stream of events')
        return values
      } catch (error) {
        throw call.explain(error)
      }
    },

    errorFor: (status, action) => apiError(status, action, endpoint),
    destroy: () => connections.destroy(),
  }
}

function encoded(request: ApiRequest): ApiRequest {
  const { body } = request
  const isEncoded = body === undefined || typeof body === 'string' || body instanceof Uint8Array
  return isEncoded ? request : { ...request, body: stringifyJson(body) }
}

function authorizationOf({ token, basic }: Credentials): string | undefined {
  return token ? `Bearer ${token}` : basic && `Basic ${Buffer.from(basic).toString('base64')}`
}

function queryString(query: RawRequest['query'] = {}): string {
  let text = ''
  for (const name in query) {
    const value = query[name]
    if (value !== undefined) text += `${text ? '&' : '?'}${encodeURIComponent(name)}=${encodeURIComponent(value ?? '')}`
  }
  return text
}

function timedOut(action: Action, server: string, timeout: number): ConnectionError {
  const message = `Cannot ${describeAction(action)}: no answer from ${server} within ${formatDuration(timeout)}.`
  return new ConnectionError('timeout', `${message} Check the cluster and the network, or raise the timeout.`)
}
