import {
  type ApiError,
  type Clock,
  ConnectionError,
  type Fence,
  formatDuration,
  KeelsonError,
  type Logger,
  type Meter,
  onAbort,
  parseDuration,
  type RawRequest,
  type RawResponse,
  sleep,
  type Status,
  stringifyJson,
  unlessAborted,
} from '@keelson/contracts'
import type { Dispatcher } from 'undici'
import type { Credentials } from '../auth/access.ts'
import type { Session } from '../auth/session.ts'
import { createConnections } from './connections.ts'
import { type Action, apiError, connectionError, describeAction, statusOf } from './failures.ts'
import { decode, type Limits, readAll, readLines } from './framing.ts'
import { createRateLimiter, type RateLimit } from './rate-limit.ts'
import { retryDelay } from './retry.ts'
import { warnOnce } from './warnings.ts'

export interface ApiRequest extends RawRequest {
  readonly action: Action
  /** False for a caller that has a backoff of its own. */
  readonly retry?: boolean
  /** Asked last thing before each try, as a request can wait long for its turn. */
  readonly fence?: Fence
}

export interface Transport {
  /** Sends a request within its deadline, again where that is safe, and throws on any answer but 2xx and 304. */
  send(request: ApiRequest): Promise<RawResponse>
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
  const { origin, host, pathname } = new URL(endpoint.server)
  // Rancher and others serve the API below a path.
  const prefix = pathname.replace(/\/$/, '')
  const connections = createConnections(endpoint, settings.pingInterval)
  const awaitTurn = settings.rateLimit && createRateLimiter(settings.rateLimit, clock)
  const warn = warnOnce(settings.logger)

  function dispatch(
    request: ApiRequest,
    credentials: Credentials,
    signal: AbortSignal,
  ): Promise<Dispatcher.ResponseData> {
    const headers = {
      accept: 'application/json',
      'user-agent': settings.userAgent,
      'content-type': request.body === undefined ? undefined : 'application/json',
      authorization: authorizationOf(credentials),
      ...endpoint.headers,
      ...request.headers,
    }
    const { method = 'GET', body } = request as { method?: string; body?: string }
    const path = prefix + request.path + queryString(request.query)
    request.fence?.check()
    signal.throwIfAborted()
    // undici notices an abort only once it has a connection.
    const response = unlessAborted(
      connections.dispatcherFor(credentials).request({ origin, path, method, headers, body, signal }),
      signal,
    )
    if (meter) {
      const began = clock.now()
      const count = (code?: number): void => meter.request(host, method, code, clock.now() - began)
      response.then(
        ({ statusCode }) => count(statusCode),
        () => count(),
      )
    }
    return response
  }

  async function open(request: ApiRequest, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
    closed.throwIfAborted()
    const credentials = await unlessAborted(session.current(), signal)
    let response = await dispatch(request, credentials, signal)
    if (response.statusCode === 401) {
      await response.body.dump()
      const renewed = await unlessAborted(session.replace(credentials), signal)
      if (!renewed)
        throw apiError({ code: 401, reason: 'Unauthorized', message: 'Unauthorized' }, request.action, endpoint)
      response = await dispatch(request, renewed, signal)
    }
    const { statusCode, headers, body } = response
    if (headers.warning) warn(headers.warning)
    if (statusCode < 300 || statusCode === 304) return response
    const text = await readAll(body, limits.responseBytes)
    throw apiError(statusOf(statusCode, text, headers['retry-after']), request.action, endpoint)
  }

  function explain(error: unknown, { action }: ApiRequest, signal: AbortSignal): unknown {
    if (signal.aborted || closed.aborted) return signal.aborted ? signal.reason : closed.reason
    return error instanceof KeelsonError ? error : connectionError(error, action, endpoint)
  }

  async function sendWithRetries(request: ApiRequest, signal: AbortSignal, deadline: number): Promise<RawResponse> {
    for (let failures = 1; ; failures++) {
      try {
        const { statusCode: status, headers, body } = await open(request, signal)
        const text = await readAll(body, limits.responseBytes)
        const isJson = text !== '' && String(headers['content-type']).includes('json')
        return { status, headers, body: isJson ? decode(text) : text }
      } catch (thrown) {
        const error = explain(thrown, request, signal)
        const mayRetry = request.retry !== false && !signal.aborted
        const delay = mayRetry ? retryDelay(error, request.method ?? 'GET', failures, Math.random()) : undefined
        if (delay === undefined || clock.now() + delay >= deadline) throw error
        await sleep(clock, delay, signal)
      }
    }
  }

  return {
    async send(request): Promise<RawResponse> {
      const timeout = parseDuration(request.timeout ?? settings.timeout, 'The timeout')
      const isEncoded =
        request.body === undefined || typeof request.body === 'string' || request.body instanceof Uint8Array
      const body = isEncoded ? request.body : stringifyJson(request.body)
      const controller = new AbortController()
      const undo = [request.signal, request.fence?.closed, closed].map((signal) =>
        onAbort(signal, (reason) => controller.abort(reason)),
      )
      try {
        controller.signal.throwIfAborted()
        const deadline = clock.now() + timeout
        undo.push(clock.after(timeout, () => controller.abort(timedOut(request.action, endpoint.server, timeout))))
        if (awaitTurn) await awaitTurn(controller.signal)
        return await sendWithRetries({ ...request, body }, controller.signal, deadline)
      } finally {
        for (const step of undo) step()
      }
    },

    async stream(request): Promise<AsyncIterable<unknown>> {
      const fail = (error: unknown): never => {
        throw explain(error, request, request.signal)
      }
      const { body } = await open(request, request.signal).catch(fail)
      return (async function* (): AsyncGenerator {
        try {
          for await (const line of readLines(body, limits.eventBytes)) yield decode(line)
        } catch (error) {
          fail(error)
        }
      })()
    },

    errorFor: (status, action) => apiError(status, action, endpoint),
    destroy: () => connections.destroy(),
  }
}

function authorizationOf({ token, basic }: Credentials): string | undefined {
  return token ? `Bearer ${token}` : basic && `Basic ${Buffer.from(basic).toString('base64')}`
}

function queryString(query: RawRequest['query'] = {}): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined)
  return pairs.length === 0
    ? ''
    : `?${pairs.map((pair) => pair.map((part) => encodeURIComponent(part ?? '')).join('=')).join('&')}`
}

function timedOut(action: Action, server: string, timeout: number): ConnectionError {
  const message = `Cannot ${describeAction(action)}: no answer from ${server} within ${formatDuration(timeout)}.`
  return new ConnectionError('timeout', `${message} Check the cluster and the network, or raise the timeout.`)
}
