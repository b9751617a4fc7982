import {
  ApiError,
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
import { Batching } from './batching.ts'
import { type Call, openCall } from './call.ts'
import { type Decoders, PLAIN } from './echoes.ts'
import type { HttpRequest } from './exchange.ts'
import { type Action, apiError, connectionError, describeAction, statusOf } from './failures.ts'
import { type Limits, malformed } from './framing.ts'
import { createConnectionPool } from './pool.ts'
import { createRateLimiter, type RateLimit } from './rate-limit.ts'
import { type Fetch, fetchLines, fetchWhole, type HttpResponse, type JsonStream } from './responses.ts'
import { retryDelay } from './retry.ts'
import { warnOnce } from './warnings.ts'

export interface ApiRequest extends RawRequest {
  readonly action: Action
  /** False turns retries off, for a caller that has its own backoff. */
  readonly retry?: boolean
  readonly decoders?: Decoders
}

export interface Transport {
  /**
   * Sends a request, and retries it within its deadline where that is safe. Throws on any status but 2xx and 304. The
   * fence is checked immediately before each attempt, because a request can wait a long time for the rate limiter or
   * for a connection.
   */
  send(request: ApiRequest, fence?: Fence): Promise<RawResponse>
  /**
   * Opens a streaming response that has one JSON value per line. No deadline, retry or rate limit applies. Abort the
   * signal to end the stream.
   */
  stream(request: ApiRequest & { readonly signal: AbortSignal }): Promise<JsonStream>
  /** Builds the error for a Status that arrived inside a stream, as in the ERROR event of a watch. */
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

const THROTTLED_TRIES_BEFORE_WARNING = 3

export function createTransport(session: Session, settings: TransportSettings): Transport {
  const { clock, closed, limits, meter } = settings
  const { endpoint } = session
  const { host, pathname } = new URL(endpoint.server)
  // Rancher and others serve the API below a path.
  const prefix = pathname.replace(/\/$/, '')
  const pool = createConnectionPool(endpoint, settings.pingInterval)
  const awaitRateLimit = settings.rateLimit && createRateLimiter(settings.rateLimit, clock)
  const batching = new Batching()
  const warn = warnOnce(settings.logger)
  let warnedOfThrottlingAt = -Infinity
  let common: { readonly credentials: Credentials; readonly headers: HttpRequest['headers'] } | undefined

  function httpRequestFor(request: ApiRequest, credentials: Credentials, fence?: Fence): HttpRequest {
    const { method = 'GET', body } = request as Partial<HttpRequest>
    if (credentials !== common?.credentials) {
      const headers = { accept: 'application/json', 'user-agent': settings.userAgent }
      common = {
        credentials,
        headers: { ...headers, authorization: authorizationOf(credentials), ...endpoint.headers },
      }
    }
    const headers: Record<string, string | string[] | undefined> = { ...common.headers }
    if (body !== undefined) headers['content-type'] = 'application/json'
    if (request.action.verb === 'list' && !endpoint.isUncompressed) headers['accept-encoding'] = 'gzip'
    Object.assign(headers, request.headers)
    const path = prefix + request.path + queryString(request.query)
    return { method, path, headers, body, fence }
  }

  /** Sends the request once. After a 401, sends it a second time if renewing the credentials gave different ones. */
  async function attempt(request: ApiRequest, call: Call, fetch: Fetch, fence?: Fence): Promise<HttpResponse> {
    let credentials = session.ready() ?? (await unlessAborted(session.current(), call.signal()))
    for (let mayRenew = true; ; mayRenew = false) {
      const sent = httpRequestFor(request, credentials, fence)
      const began = clock.now()
      let response: HttpResponse | undefined
      batching.begin()
      try {
        let connections
        while (!(connections = pool.connectionsFor(credentials))) await pool.open(credentials)
        if (call.isAborted) throw call.signal().reason
        response = await fetch(connections, sent, call, limits)
      } finally {
        const took = clock.now() - began
        meter?.request(host, sent.method, response?.status, took)
        await batching.end(took)
      }
      const { status, headers, text } = response
      if (headers.warning) warn(headers.warning)
      if (status < 300 || status === 304) return response
      if (status !== 401 || !mayRenew)
        throw apiError(statusOf(status, text, headers['retry-after']), request.action, endpoint)
      const renewed = await unlessAborted(session.replace(credentials), call.signal())
      if (!renewed)
        throw apiError({ code: 401, reason: 'Unauthorized', message: 'Unauthorized' }, request.action, endpoint)
      credentials = renewed
    }
  }

  /** The server also answers 429 while its cache is filling, which can wait for a conversion webhook. */
  function warnOfThrottling({ message }: ApiError): void {
    if (clock.now() - warnedOfThrottlingAt < 60_000) return
    warnedOfThrottlingAt = clock.now()
    settings.logger.warn(`The API server keeps asking us to wait. ${message}`)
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
        if (awaitRateLimit) await awaitRateLimit(call.signal())
        for (let failures = 1; ; failures++) {
          try {
            const { status, headers, text } = await attempt(request, call, fetchWhole, fence)
            const isJson = text !== '' && String(headers['content-type']).includes('json')
            return { status, headers, body: isJson ? (request.decoders ?? PLAIN).response(text) : text }
          } catch (thrown) {
            const error = call.explain(thrown)
            const mayRetry = request.retry !== false && !call.isAborted
            const delay = mayRetry ? retryDelay(error, request.method ?? 'GET', failures, Math.random()) : undefined
            if (delay === undefined || clock.now() + delay >= deadline) throw error
            if (failures === THROTTLED_TRIES_BEFORE_WARNING && error instanceof ApiError && error.isThrottled)
              warnOfThrottling(error)
            await sleep(clock, delay, call.signal())
          }
        }
      } finally {
        cancel()
        call.release()
      }
    },

    async stream(request): Promise<JsonStream> {
      const call = callFor(request)
      try {
        const { values } = await attempt(request, call, fetchLines((request.decoders ?? PLAIN).event, batching))
        if (!values) throw malformed('no stream of events')
        return values
      } catch (error) {
        throw call.explain(error)
      }
    },

    errorFor: (status, action) => apiError(status, action, endpoint),
    destroy: async () => pool.destroy(),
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
