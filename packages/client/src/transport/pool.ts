import type { Credentials, Endpoint } from '../auth/access.ts'
import type { ConnectionSettings, HttpConnection } from './http-connection.ts'
import { openHttp2Connection } from './http2-connection.ts'
import { proxyFromEnv } from './proxy.ts'
import { tlsOptionsOf } from './tls.ts'

export interface ConnectionPool {
  /**
   * Returns an open connection that can take a request now. A connection must have been opened with the same client
   * certificate and CA. After those change, requests on the old connections still run to their end.
   */
  connectionFor(credentials: Credentials): HttpConnection | undefined
  /** Opens another connection. Concurrent callers share the same new connection. */
  grow(credentials: Credentials): Promise<void>
  destroy(): Promise<void>
}

export function createConnectionPool(endpoint: Endpoint, pingInterval: number, closed: AbortSignal): ConnectionPool {
  const { origin, protocol } = new URL(endpoint.server)
  const proxy = endpoint.proxy ?? proxyFromEnv(endpoint.server, process.env)
  const connections = new Map<HttpConnection, Credentials>()
  let growing: Promise<void> | undefined

  async function connect(credentials: Credentials): Promise<HttpConnection> {
    const settings: ConnectionSettings = {
      origin,
      pingInterval,
      tls: tlsOptionsOf(endpoint, credentials),
      onClose: (connection) => connections.delete(connection),
    }
    const direct = !proxy && protocol === 'https:' ? await openHttp2Connection(settings, closed) : undefined
    if (direct) return direct
    // Over HTTP/2, undici joins the values of a repeated header with commas. That would turn several impersonated
    // groups into one, so HTTP/1.1 is used if any header is repeated.
    const allowH2 = Object.values(endpoint.headers ?? {}).every(
      (value) => typeof value === 'string' || value.length < 2,
    )
    return (await import('./undici-connection.ts')).openUndiciConnection(settings, proxy, allowH2)
  }

  async function add(credentials: Credentials): Promise<void> {
    const connection = await connect(credentials)
    if (closed.aborted) await connection.destroy()
    closed.throwIfAborted()
    for (const [old, held] of connections) if (!fits(held, credentials)) old.close()
    connections.set(connection, credentials)
  }

  return {
    connectionFor(credentials): HttpConnection | undefined {
      for (const [connection, held] of connections)
        if (fits(held, credentials) && connection.hasCapacity) return connection
      return undefined
    },
    grow: (credentials) => (growing ??= add(credentials).finally(() => (growing = undefined))),
    async destroy(): Promise<void> {
      await Promise.all([...connections.keys()].map(async (connection) => connection.destroy()))
    },
  }
}

function fits(held: Credentials, wanted: Credentials): boolean {
  return held.cert === wanted.cert && held.ca === wanted.ca
}
