import type { Credentials, Endpoint } from '../auth/access.ts'
import { openHttp2Line } from './http2-line.ts'
import type { Line, LineSettings } from './line.ts'
import { proxyFromEnv } from './proxy.ts'

export interface Connections {
  /** One that can take a request now. A new certificate needs new connections; requests on the old run to their end. */
  lineFor(credentials: Credentials): Line | undefined
  /** Opens one more. Those who ask at the same time share it. */
  grow(credentials: Credentials): Promise<void>
  destroy(): Promise<void>
}

export function createConnections(endpoint: Endpoint, pingInterval: number, closed: AbortSignal): Connections {
  const { origin, protocol } = new URL(endpoint.server)
  const proxy = endpoint.proxy ?? proxyFromEnv(endpoint.server, process.env)
  const lines = new Map<Line, Credentials>()
  let growing: Promise<void> | undefined

  async function connect({ ca, cert, key }: Credentials): Promise<Line> {
    const settings: LineSettings = {
      origin,
      pingInterval,
      tls: { ca, cert, key, servername: endpoint.serverName, rejectUnauthorized: !endpoint.insecure },
      onClose: (line) => lines.delete(line),
    }
    const direct = !proxy && protocol === 'https:' ? await openHttp2Line(settings, closed) : undefined
    if (direct) return direct
    // Over HTTP/2 undici joins a repeated header with commas, which would make one group of several.
    const allowH2 = Object.values(endpoint.headers ?? {}).every(
      (value) => typeof value === 'string' || value.length < 2,
    )
    return (await import('./undici-line.ts')).openUndiciLine(settings, proxy, allowH2)
  }

  async function add(credentials: Credentials): Promise<void> {
    const line = await connect(credentials)
    if (closed.aborted) await line.destroy()
    closed.throwIfAborted()
    for (const [old, held] of lines) if (!fits(held, credentials)) old.close()
    lines.set(line, credentials)
  }

  return {
    lineFor(credentials): Line | undefined {
      for (const [line, held] of lines) if (fits(held, credentials) && line.hasRoom) return line
      return undefined
    },
    grow: (credentials) => (growing ??= add(credentials).finally(() => (growing = undefined))),
    async destroy(): Promise<void> {
      await Promise.all([...lines.keys()].map(async (line) => line.destroy()))
    },
  }
}

function fits(held: Credentials, wanted: Credentials): boolean {
  return held.cert === wanted.cert && held.ca === wanted.ca
}
