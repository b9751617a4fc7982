// A direct HTTP/2 connection to the API server, through `node:http2`. Bypassing undici saves its overhead on each
// request, and saves the process from loading it.

import { type ClientHttp2Session, type ClientHttp2Stream, connect, constants } from 'node:http2'
import { isIP, type Socket } from 'node:net'
import { connect as connectTls } from 'node:tls'
import { onAbort } from '@keelson/contracts'
import {
  CONNECT_TIMEOUT_MS,
  type ConnectionSettings,
  type HttpConnection,
  MAX_HEADER_BYTES,
  notSent,
  type RequestHandle,
} from './http-connection.ts'

/** HTTP/2 flow control: how many unread bytes the server may send on one stream, and on the whole connection. */
const STREAM_WINDOW = 2 ** 20
const CONNECTION_WINDOW = 8 * STREAM_WINDOW
/**
 * The session's memory limit. Queued request bodies count towards it, and Node refuses new streams beyond the limit,
 * which is only 10 MB by default.
 */
const SESSION_MEGABYTES = 1024
/** A connection is drained after this stream id. Ids run out at 2^31, which a busy operator reaches within weeks. */
const LAST_STREAM_ID = 2 ** 30

/** Opens an HTTP/2 connection. Resolves to undefined if the server does not support HTTP/2. */
export function openHttp2Connection(
  settings: ConnectionSettings,
  closed: AbortSignal,
): Promise<HttpConnection | undefined> {
  const { origin, tls } = settings
  const url = new URL(origin)
  const host = url.hostname.replaceAll(/[[\]]/g, '')
  const servername = tls.servername ?? (isIP(host) ? undefined : host)
  const { promise, resolve, reject } = Promise.withResolvers<HttpConnection | undefined>()
  const port = Number(url.port || 443)
  const socket = connectTls({ ...tls, host, port, servername, ALPNProtocols: ['h2', 'http/1.1'] })
  const fail = (error: Error): void => {
    reject(notSent(error))
    socket.destroy()
  }
  const hangUp = (): void => fail(new Error('the connection was closed'))
  const timer = setTimeout(() => fail(new Error('connecting timed out')), CONNECT_TIMEOUT_MS)
  const unlink = onAbort(closed, hangUp)
  socket.on('error', fail).once('close', hangUp)
  socket.once('secureConnect', () => {
    if (socket.alpnProtocol !== 'h2') {
      resolve(undefined)
      return void socket.destroy()
    }
    const session = connect(origin, {
      createConnection: () => socket,
      maxSessionMemory: SESSION_MEGABYTES,
      maxHeaderListPairs: MAX_HEADER_BYTES / 32,
      settings: { enablePush: false, maxHeaderListSize: MAX_HEADER_BYTES, initialWindowSize: STREAM_WINDOW },
    })
    // This listener only matters while connecting. Afterwards, a session failure is reported by each stream.
    session.on('error', (error: Error) => reject(notSent(error)))
    // Wait for the server's SETTINGS frame, which says how many concurrent streams the server allows.
    session.once('remoteSettings', () => {
      socket.off('error', fail).off('close', hangUp)
      if (session.destroyed) hangUp()
      else resolve(connectionOn(session, socket, settings))
    })
  })
  return promise.finally(() => (clearTimeout(timer), unlink()))
}

function connectionOn(
  session: ClientHttp2Session,
  socket: Socket,
  { pingInterval, onClose }: ConnectionSettings,
): HttpConnection {
  let streams = 0
  let maxStreams = 0
  let wasUsed = true
  let isPinging = false
  let isDraining = false

  /**
   * Destroys the socket as well as the session. On its own, a destroyed session leaves its socket open until the server
   * has read everything or has closed its side.
   */
  function destroy(why: string): void {
    session.destroy(new Error(why))
    socket.destroy()
  }

  /**
   * Stops taking requests. The session is closed only after its last stream ends, as a closed session sends no pings.
   */
  function drain(): void {
    isDraining = true
    if (streams === 0) session.close()
  }

  function pingOrClose(): void {
    if (session.destroyed) return void socket.destroy()
    if (isPinging) return destroy('the server has stopped answering pings')
    if (!wasUsed && streams === 0) return session.close()
    wasUsed = false
    isPinging = true
    session.ping(() => (isPinging = false))
  }
  const pingTimer = setInterval(pingOrClose, pingInterval).unref()
  const readSettings = (): void => void (maxStreams = Math.max(1, session.remoteSettings.maxConcurrentStreams ?? 100))

  const connection: HttpConnection = {
    get hasCapacity(): boolean {
      return streams < maxStreams && !isDraining && !session.closed && !session.destroyed
    },
    send({ method, path, headers, body }, handler): RequestHandle {
      const stream = session.request(Object.assign({ ':method': method, ':path': path }, headers), {
        endStream: body === undefined,
      })
      let hasHead = false
      let isOver = false
      const fail = (error: unknown): void => {
        isOver = true
        handler.fail(!hasHead && wasRefused(stream, error) ? notSent(error as Error) : error)
      }
      wasUsed = true
      // The socket is referenced only while it has streams, so that an idle connection does not keep the process alive.
      if (streams++ === 0) socket.ref()
      if ((stream.id ?? 0) > LAST_STREAM_ID) drain()
      stream.on('response', (head) => {
        hasHead = true
        handler.head(Number(head[':status']), head)
      })
      stream.on('data', (chunk: Buffer) => {
        try {
          if (!handler.data(chunk)) stream.pause()
        } catch (error) {
          fail(error)
          stream.close(constants.NGHTTP2_CANCEL)
        }
      })
      // Node also emits `end` for a stream that was reset or whose connection broke. Those are not complete responses.
      stream.on('end', () => {
        if (!hasHead || stream.rstCode || stream.aborted) return
        isOver = true
        handler.end()
      })
      stream.on('error', fail).on('close', () => {
        if (--streams === 0) socket.unref()
        if (isDraining) drain()
        if (!isOver) fail(new Error('the response was broken off'))
      })
      if (body !== undefined) stream.end(body)
      return {
        resume: () => void stream.resume(),
        abort(): void {
          stream.close(constants.NGHTTP2_CANCEL)
          stream.destroy()
        },
      }
    },
    close: drain,
    destroy: () => destroy('the client was closed'),
  }
  readSettings()
  session.setLocalWindowSize(CONNECTION_WINDOW)
  session.on('remoteSettings', readSettings).once('close', () => (clearInterval(pingTimer), onClose(connection)))
  socket.unref()
  return connection
}

/**
 * Whether the server refused a stream without processing it, as it does after a GOAWAY. `rstCode` alone does not prove
 * that, because when a session fails, Node copies the session's code to all of its streams.
 */
function wasRefused({ rstCode }: ClientHttp2Stream, error: unknown): boolean {
  const { code } = Object(error) as NodeJS.ErrnoException
  return rstCode === constants.NGHTTP2_REFUSED_STREAM && code === 'ERR_HTTP2_STREAM_ERROR'
}
