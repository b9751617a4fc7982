// One HTTP/2 connection straight to the server, which spares each request the layers of undici, and the process its loading.

import { type ClientHttp2Session, type ClientHttp2Stream, connect, constants } from 'node:http2'
import { isIP, type Socket } from 'node:net'
import { connect as connectTls } from 'node:tls'
import { onAbort } from '@keelson/contracts'
import { CONNECT_TIMEOUT_MS, type Exchange, type Line, type LineSettings, notSent } from './line.ts'

/** How much may be on its way to a reader that has paused, and to all readers together. */
const STREAM_WINDOW = 2 ** 20
const CONNECTION_WINDOW = 8 * STREAM_WINDOW
/** Queued request bodies count, and beyond Node's default of 10 it refuses new streams. */
const SESSION_MEGABYTES = 1024
/** Ids end at twice this, which a busy operator reaches within weeks. */
const LAST_STREAM_ID = 2 ** 30

/** Undefined if the server does not speak HTTP/2. */
export function openHttp2Line(settings: LineSettings, closed: AbortSignal): Promise<Line | undefined> {
  const { origin, tls } = settings
  const url = new URL(origin)
  const host = url.hostname.replaceAll(/[[\]]/g, '')
  const servername = tls.servername ?? (isIP(host) ? undefined : host)
  const { promise, resolve, reject } = Promise.withResolvers<Line | undefined>()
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
      settings: { enablePush: false, initialWindowSize: STREAM_WINDOW },
    })
    // Later, each stream reports the session's failure.
    session.on('error', (error: Error) => reject(notSent(error)))
    // Only the server's settings tell how many streams it allows.
    session.once('remoteSettings', () => {
      socket.off('error', fail).off('close', hangUp)
      if (session.destroyed) hangUp()
      else resolve(lineOn(session, socket, settings))
    })
  })
  return promise.finally(() => (clearTimeout(timer), unlink()))
}

function lineOn(session: ClientHttp2Session, socket: Socket, { pingInterval, onClose }: LineSettings): Line {
  let streams = 0
  let most = 0
  let wasUsed = true
  let isPinging = false
  let isRetired = false

  /** A session that ends leaves its socket open until the server has read everything, or has closed its side. */
  function destroy(why: string): void {
    session.destroy(new Error(why))
    socket.destroy()
  }

  /** The session is closed only after its last stream, since a closed one sends no pings. */
  function retire(): void {
    isRetired = true
    if (streams === 0) session.close()
  }

  function checkPulse(): void {
    if (session.destroyed) return void socket.destroy()
    if (isPinging) return destroy('the server has stopped answering pings')
    if (!wasUsed && streams === 0) return session.close()
    wasUsed = false
    isPinging = true
    session.ping(() => (isPinging = false))
  }
  const pulse = setInterval(checkPulse, pingInterval).unref()
  const readSettings = (): void => void (most = Math.max(1, session.remoteSettings.maxConcurrentStreams ?? 100))

  const line: Line = {
    get hasRoom(): boolean {
      return streams < most && !isRetired && !session.closed && !session.destroyed
    },
    send({ method, path, headers, body }, receiver): Exchange {
      const stream = session.request(Object.assign({ ':method': method, ':path': path }, headers), {
        endStream: body === undefined,
      })
      let hasHead = false
      let isOver = false
      const fail = (error: unknown): void => {
        isOver = true
        receiver.fail(!hasHead && wasRefused(stream, error) ? notSent(error as Error) : error)
      }
      wasUsed = true
      // An idle connection keeps no process alive.
      if (streams++ === 0) socket.ref()
      if ((stream.id ?? 0) > LAST_STREAM_ID) retire()
      stream.on('response', (head) => {
        hasHead = true
        receiver.head(Number(head[':status']), head)
      })
      stream.on('data', (chunk: Buffer) => {
        try {
          if (!receiver.data(chunk)) stream.pause()
        } catch (error) {
          fail(error)
          stream.close(constants.NGHTTP2_CANCEL)
        }
      })
      // Node also ends a stream that was reset, or whose connection broke.
      stream.on('end', () => {
        if (!hasHead || stream.rstCode || stream.aborted) return
        isOver = true
        receiver.end()
      })
      stream.on('error', fail).on('close', () => {
        if (--streams === 0) socket.unref()
        if (isRetired) retire()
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
    close: retire,
    destroy: () => destroy('the client was closed'),
  }
  readSettings()
  session.setLocalWindowSize(CONNECTION_WINDOW)
  session.on('remoteSettings', readSettings).once('close', () => (clearInterval(pulse), onClose(line)))
  socket.unref()
  return line
}

/**
 * After a GOAWAY, the server refuses the streams that it has not begun. The code alone is no proof: when a session
 * fails, Node gives the session's code to all its streams.
 */
function wasRefused({ rstCode }: ClientHttp2Stream, error: unknown): boolean {
  const { code } = Object(error) as NodeJS.ErrnoException
  return rstCode === constants.NGHTTP2_REFUSED_STREAM && code === 'ERR_HTTP2_STREAM_ERROR'
}
