// The built-in webhook server. It reads each request within size and time limits, and passes it to the reviewer.

import { once } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { createServer, type Server } from 'node:https'
import type { AddressInfo, Socket } from 'node:net'
import type { TLSSocket } from 'node:tls'
import { listenFailure, type Logger, messageOf, parseJson, stringifyJson } from '@keelson/contracts'
import type { TlsPeer } from '@keelson/registry'
import type { Pair } from './certificates/x509.ts'
import { createTurns, LARGE_BYTES } from './large-reviews.ts'
import { ReviewError } from './reviews/review-error.ts'
import { unknownPath } from './reviews/reviewer.ts'
import type { Reviewer } from './reviews/types.ts'

export interface Tls extends Pair {
  /** If set, callers must present a client certificate from one of these CAs. */
  readonly ca: string | undefined
}

export interface ServerParts {
  readonly review: Reviewer
  readonly paths: ReadonlySet<string>
  readonly logger: Logger
}

export interface WebhookServer {
  readonly port: number
  /** Switches to another certificate. Only new connections are affected. */
  use(tls: Tls): void
  /** Stops accepting connections, and resolves when the requests in progress have been answered. */
  finish(): Promise<void>
  destroy(): void
}

const MIB = 2 ** 20
/**
 * An admission review carries two objects, so its limit is twice the largest object that the API server accepts, plus a
 * margin. A conversion review carries a whole list, and has a higher limit.
 */
const MAX_ADMISSION_BYTES = 8 * MIB
const MAX_CONVERSION_BYTES = 64 * MIB
const MAX_BUFFERED_BYTES = 256 * MIB
/** Large admission reviews take turns, so more than this would wait beyond their timeout while they fill the memory. */
const MAX_WAITING_BYTES = 40 * MIB
const STALL_MS = 5000
/** How long a stop waits for a connection that has been opened to send its first request. */
const FIRST_REQUEST_MS = 1000
const HTTP = {
  headersTimeout: STALL_MS,
  // A body arrives slowly while large reviews keep the process busy. This is the longest that the API server waits.
  requestTimeout: 30_000,
  connectionsCheckingInterval: 500,
  // This is longer than the API server's idle timeout of 90 s. If we closed a connection first, a request that was
  // already on its way would fail.
  keepAliveTimeout: 120_000,
}

function parseReview(bytes: Buffer): unknown {
  try {
    return parseJson(bytes.toString())
  } catch {
    // The parser's own message quotes the text, which may be a Secret.
    throw new ReviewError(400, 'The body is not JSON.')
  }
}

export async function listen(
  address: { readonly port: number; readonly host: string | undefined },
  tls: Tls | undefined,
  { review, paths, logger }: ServerParts,
): Promise<WebhookServer> {
  const sockets = new Set<Socket>()
  const peers = new WeakMap<Socket, TlsPeer>()
  const inTurn = createTurns()
  let buffered = 0
  let waiting = 0
  let unanswered = 0
  let onAllAnswered: (() => void) | undefined

  function read(request: IncomingMessage, response: ServerResponse, limit: number): Promise<Buffer> {
    const tooLarge = (): ReviewError => new ReviewError(413, `A review at this path may have ${limit / MIB} MiB.`)
    const announced = Number(request.headers['content-length'])
    if (announced > limit) throw tooLarge()
    if (limit === MAX_ADMISSION_BYTES && announced > LARGE_BYTES) {
      if (waiting + announced > MAX_WAITING_BYTES) throw new ReviewError(429, 'Too many large reviews at once.')
      waiting += announced
      response.on('close', () => (waiting -= announced))
    }
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = []
      let size = 0
      const stall = setTimeout(() => request.destroy(), STALL_MS)
      response.on('close', () => ((buffered -= size), clearTimeout(stall)))
      request.on('data', (chunk: Buffer) => {
        if (size + chunk.length > limit || buffered + chunk.length > MAX_BUFFERED_BYTES) {
          request.pause().removeAllListeners('data')
          return reject(size + chunk.length > limit ? tooLarge() : new ReviewError(429, 'Too many reviews at once.'))
        }
        stall.refresh()
        size += chunk.length
        buffered += chunk.length
        chunks.push(chunk)
      })
      request.on('error', () => reject(new ReviewError(400, 'The request was broken off.')))
      request.on('end', () => (clearTimeout(stall), resolve(Buffer.concat(chunks.splice(0)))))
    })
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', method, headers, socket } = request
    let [status, type, text] = [200, 'application/json', '']
    try {
      if (!paths.has(url.split('?', 1)[0] ?? '')) throw unknownPath(paths)
      if (method !== 'POST') throw new ReviewError(405, 'Use POST.')
      if (!/^application\/json\s*(;|$)/i.test(headers['content-type'] ?? ''))
        throw new ReviewError(415, 'Send application/json.')
      const body = await read(
        request,
        response,
        url.startsWith('/convert/') ? MAX_CONVERSION_BYTES : MAX_ADMISSION_BYTES,
      )
      const respond = async (): Promise<string> => {
        if (socket.destroyed) throw new ReviewError(400, 'The request was broken off.')
        return stringifyJson(await review(url, parseReview(body), { headers, peer: peers.get(socket) }))
      }
      text = await (body.length > LARGE_BYTES ? inTurn(respond) : respond())
    } catch (error) {
      const isRefusal = error instanceof ReviewError
      logger[isRefusal ? 'debug' : 'error'](`Refused a request to the webhook server: ${messageOf(error)}`)
      ;[status, type, text] = isRefusal
        ? [error.code, 'text/plain', `${error.message}\n`]
        : [500, 'text/plain', "It failed. The operator's log says why.\n"]
    }
    if (status === 405) response.setHeader('allow', 'POST')
    // Closing the connection saves reading the rest of a refused body.
    if (status !== 200 || !server.listening) response.setHeader('connection', 'close')
    response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(text) }).end(text)
  }

  const server = tls
    ? createServer({ ...HTTP, ...tls, handshakeTimeout: STALL_MS, requestCert: tls.ca !== undefined })
    : // An import of node:http would read all its exports, and one of those loads Node's own copy of undici.
      process.getBuiltinModule('node:http').createServer(HTTP)
  server.maxConnections = 2000
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    unanswered++
    response.on('close', () => --unanswered === 0 && onAllAnswered?.())
    void answer(request, response)
  })
  server.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))))
  server.on('secureConnection', (socket: TLSSocket) => {
    const certificate = socket.authorized ? socket.getPeerX509Certificate() : undefined
    if (certificate) peers.set(socket, { subject: certificate.subject, pem: certificate.toString() })
  })
  try {
    await once(server.listen(address.port, address.host), 'listening')
  } catch (error) {
    throw listenFailure(error, address, 'webhooks')
  }
  server.on('error', (error) => logger.error(`The webhook port failed: ${messageOf(error)}`))
  return {
    port: (server.address() as AddressInfo).port,
    use: (next) => (server as Server).setSecureContext(next),
    finish: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        // `close` waits for ever for a connection that has sent no request, and the API server keeps such spare ones.
        // `setImmediate` lets Node.js read the sockets first, so that a request that has already arrived is counted.
        const resolveOnceAnswered = (): void => (unanswered === 0 ? resolve() : void (onAllAnswered = resolve))
        setTimeout(() => setImmediate(resolveOnceAnswered), FIRST_REQUEST_MS).unref()
      }),
    destroy(): void {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
