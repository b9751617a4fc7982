import type { Credentials, Endpoint } from '../auth/access.ts'
import type { Connections } from './exchange.ts'
import { proxyFromEnv } from './proxy.ts'
import { tlsOptionsOf } from './tls.ts'

export interface ConnectionPool {
  /** Returns the connections that were opened with the client certificate and the CA of these credentials, if any. */
  connectionsFor(credentials: Credentials): Connections | undefined
  /** Opens connections for these credentials. Requests on the earlier connections still run to their end. */
  open(credentials: Credentials): Promise<void>
  destroy(): void
}

export function createConnectionPool(endpoint: Endpoint, pingInterval: number): ConnectionPool {
  const settings = {
    origin: new URL(endpoint.server).origin,
    proxy: endpoint.proxy ?? proxyFromEnv(endpoint.server, process.env),
    pingInterval,
    hasRepeatedHeaders: Object.values(endpoint.headers ?? {}).some((value) => Array.isArray(value) && value.length > 1),
  }
  let current: (Pick<Credentials, 'cert' | 'ca'> & { readonly connections: Connections }) | undefined

  function connectionsFor({ cert, ca }: Credentials): Connections | undefined {
    return current?.cert === cert && current?.ca === ca ? current?.connections : undefined
  }

  return {
    connectionsFor,
    async open(credentials): Promise<void> {
      const { openConnections } = await import('./connections.ts')
      if (connectionsFor(credentials)) return
      const connections = openConnections({ ...settings, tls: tlsOptionsOf(endpoint, credentials) })
      current?.connections.close()
      current = { cert: credentials.cert, ca: credentials.ca, connections }
    },
    destroy: () => current?.connections.destroy(),
  }
}
