import { Agent, type Dispatcher } from 'undici'
import type { Credentials, Endpoint } from '../auth/access.ts'
import { proxyAgent, proxyFromEnv } from './proxy.ts'

export interface Connections {
  /** A new certificate needs new connections. Requests on the old ones run to their end. */
  dispatcherFor(credentials: Credentials): Dispatcher
  destroy(): Promise<void>
}

const CONNECT_TIMEOUT_MS = 10_000

export function createConnections(endpoint: Endpoint, pingInterval: number): Connections {
  const proxy = endpoint.proxy ?? proxyFromEnv(endpoint.server, process.env)
  // Over HTTP/2 undici joins a repeated header with commas, which would make one group of several.
  const allowH2 = Object.values(endpoint.headers ?? {}).every((value) => typeof value === 'string' || value.length < 2)
  const open = new Set<Dispatcher>()
  let latest: { credentials: Credentials; dispatcher: Dispatcher } | undefined

  function connect({ ca, cert, key }: Credentials): Dispatcher {
    const tls = { allowH2, ca, cert, key, servername: endpoint.serverName, rejectUnauthorized: !endpoint.insecure }
    // No cap on connections: under one, writes would queue behind watches for ever.
    // No timeouts of undici's either: each request has its own deadline, and a quiet watch is not a dead one.
    const options = {
      allowH2,
      headersTimeout: 0,
      bodyTimeout: 0,
      connectTimeout: CONNECT_TIMEOUT_MS,
      h2Options: { pingInterval },
    }
    return proxy ? proxyAgent(proxy, tls, options) : new Agent({ ...options, connect: tls })
  }

  return {
    dispatcherFor(credentials): Dispatcher {
      const old = latest
      if (old && old.credentials.cert === credentials.cert && old.credentials.ca === credentials.ca)
        return old.dispatcher
      latest = { credentials, dispatcher: connect(credentials) }
      open.add(latest.dispatcher)
      old?.dispatcher.close(() => open.delete(old.dispatcher))
      return latest.dispatcher
    },
    async destroy(): Promise<void> {
      await Promise.all([...open].map((dispatcher) => dispatcher.destroy()))
    },
  }
}
