// The built-in server. It reads a review within limits, and leaves the rest to the reviewer.

import { once } from 'node:events'
import { createServer as createPlainServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { createServer, type Server } from 'node:https'
import type { AddressInfo, Socket } from 'node:net'
import type { TLSSocket } from 'node:tls'
import { listenFailure, type Logger, messageOf, parseJson, stringifyJson } from '@keelson/contracts'
import type { TlsPeer } from '@keelson/registry'
import type { Pair } from './certificates/x509.ts'
import { ReviewError } from './reviews/review-error.ts'
import { unknownPath } from './reviews/reviewer.ts'
import type { Reviewer } from './reviews/types.ts'

export interface Tls extends Pair {
  /** Callers must have a certificate from one of these. */
  readonly ca: string | undefined
}

export interface ServerParts {
  readonly review: Reviewer
  readonly paths: ReadonlySet<string>
  readonly logger: Logger
}

export interface WebhookServer {
  readonly port: number
  /** For new connections. */
  use(tls: Tls): void
  /** Takes no new connection, and resolves when the requests in progress have been answered. */
  finish(): Promise<void>
  destroy(): void
}

const MIB = 2 ** 20
/** Twice what the API server takes as an object, and some room. A conversion carries a whole list. */
const MAX_ADMISSION_BYTES = 8 * MIB
const MAX_CONVERSION_BYTES = 64 * MIB
const MAX_BUFFERED_BYTES = 256 * MIB
const STALL_MS = 5000
const HTTP = {
  headersTimeout: STALL_MS,
  requestTimeout: STALL_MS,
  connectionsCheckingInterval: 500,
  // Longer than the API server's 90 s. If we closed first, a request that was on its way would fail.
  keepAliveTimeout: 120_000,
}

export async function listen(
  address: { readonly port: number; readonly host: string | undefined },
  tls: Tls | undefined,
  { review, paths, logger }: ServerParts,
): Promise<WebhookServer> {
  const sockets = new Set<Socket>()
  const peers = new WeakMap<Socket, TlsPeer>()
  let buffered = 0

  function read(request: IncomingMessage, response: ServerResponse, limit: number): Promise<unknown> {
    const tooLarge = (): ReviewError => new ReviewError(413, `A review at this path may have ${limit / MIB} MiB.`)
    if (Number(request.headers['content-length']) > limit) throw tooLarge()
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = []
      let size = 0
      response.on('close', () => (buffered -= size))
      request.on('data', (chunk: Buffer) => {
        if (size + chunk.length > limit || buffered + chunk.length > MAX_BUFFERED_BYTES) {
          request.pause().removeAllListeners('data')
          return reject(size + chunk.length > limit ? tooLarge() : new ReviewError(429, 'Too many reviews at once.'))
        }
        size += chunk.length
        buffered += chunk.length
        chunks.push(chunk)
      })
      request.on('error', () => reject(new ReviewError(400, 'The request was broken off.')))
      request.on('end', () => {
        try {
          resolve(parseJson(Buffer.concat(chunks.splice(0)).toString()))
        } catch {
          // The parser's own message quotes the text, which may be a Secret.
          reject(new ReviewError(400, 'The body is not JSON.'))
        }
      })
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
      text = stringifyJson(await review(url, body, { headers, peer: peers.get(socket) }))
    } catch (error) {
      const isRefusal = error instanceof ReviewError
      logger[isRefusal ? 'debug' : 'error'](`Refused a request to the webhook server: ${messageOf(error)}`)
      ;[status, type, text] = isRefusal
        ? [error.code, 'text/plain', `${error.message}\n`]
        : [500, 'text/plain', "It failed. The operator's log says why.\n"]
    }
    if (status === 405) response.setHeader('allow', 'POST')
    // What is left of a refused body is not worth reading.
    if (status !== 200 || !server.listening) response.setHeader('connection', 'close')
    response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(text) }).end(text)
  }

  const server = tls
    ? createServer({ ...HTTP, ...tls, handshakeTimeout: STALL_MS, requestCert: tls.ca !== undefined })
    : createPlainServer(HTTP)
  server.maxConnections = 2000
  server.on('request', (request: IncomingMessage, response: ServerResponse) => void answer(request, response))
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
    finish: () => new Promise((resolve) => server.close(() => resolve())),
    destroy(): void {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
