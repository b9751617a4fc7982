import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2'
import { Agent, createServer } from 'node:https'
import type { AddressInfo, Socket } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { createSecureContext } from 'node:tls'
import type { ControlPlaneInfo } from '../control-plane.ts'
import { FILES } from '../flags.ts'
import { kubeconfigFor } from '../kubeconfig.ts'
import { cut, type Exchange, handleExchange } from './exchange.ts'
import { type Fault, type InjectedFault, matches, type ProxiedRequest, type RequestMatch } from './faults.ts'

/** A proxy in front of the API server that records requests and injects faults. */
export interface FaultProxy {
  /** The URL of the proxy. */
  readonly server: string
  /** The path of an administrator's kubeconfig that leads through the proxy. */
  readonly kubeconfig: string
  /** Every request so far, in order of arrival. */
  readonly requests: readonly ProxiedRequest[]
  /** The number of client connections that are open. */
  readonly connections: number
  /** Counts the requests so far that match. */
  count(match: RequestMatch): number
  /**
   * Applies a fault to later requests that match, either `times` times or until the fault is removed. If several faults
   * match a request, the oldest fault applies.
   */
  inject(match: RequestMatch, fault: Fault, options?: { readonly times?: number }): InjectedFault
  /** Holds back the bodies of the matching responses that are open now. New requests are not affected. */
  stallOpen(match: RequestMatch): InjectedFault
  /** Aborts the matching responses that are open now. */
  cutOpen(match: RequestMatch): void
  /** Closes the proxy and its connections. */
  stop(): Promise<void>
}

interface Rule {
  readonly match: RequestMatch
  readonly fault: Fault
  readonly times: number
  readonly removal: PromiseWithResolvers<void>
  hits: number
}

/**
 * Starts a loopback proxy in front of a control plane. The proxy records requests and injects faults. It offers HTTP/2
 * as the real server does, unless `http2` is false.
 *
 * @example
 * const proxy = await startFaultProxy(plane.info)
 * proxy.inject('write', { type: 'replace', status: 500 }, { times: 2 })
 */
export async function startFaultProxy(plane: ControlPlaneInfo, { http2 = true } = {}): Promise<FaultProxy> {
  const agent = new Agent({ secureContext: createSecureContext({ ca: plane.ca }), keepAlive: true })
  const upstream = { server: plane.server, agent }
  const requests: ProxiedRequest[] = []
  const rules = new Set<Rule>()
  const exchanges = new Set<Exchange>()
  const sockets = new Set<Socket>()

  async function serve(incoming: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
    const request = describe(incoming, await text(incoming))
    const exchange: Exchange = { request, response, stalls: [] }
    requests.push(request)
    exchanges.add(exchange)
    response.once('close', () => {
      request.open = false
      exchanges.delete(exchange)
    })
    const rule = [...rules].find(({ match, hits, times }) => hits < times && matches(match, request))
    if (rule) rule.hits++
    if (rule?.fault.type === 'stall') exchange.stalls.push(rule.removal.promise)
    await handleExchange(exchange, upstream, rule?.fault).catch(() => cut(exchange))
  }

  // The proxy uses the API server's own certificate, so its kubeconfig differs from the server's only in the port.
  const tls = { cert: plane.ca, key: readFileSync(join(plane.folder, FILES.certificateKey)) }
  // Without `noDelay`, the body of an HTTP/1.1 response would wait up to 40 ms for the acknowledgement of its headers.
  const listener = http2 ? createSecureServer({ ...tls, allowHTTP1: true, noDelay: true }) : createServer(tls)
  listener.on('request', (incoming: Http2ServerRequest, response: Http2ServerResponse) => {
    serve(incoming, response).catch(() => response.destroy())
  })
  listener.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))))
  await once(listener.listen(0, '127.0.0.1'), 'listening')

  const server = `https://127.0.0.1:${(listener.address() as AddressInfo).port}`
  const kubeconfig = join(plane.folder, `kubeconfig-${randomUUID()}`)
  writeFileSync(kubeconfig, kubeconfigFor({ ...plane, server }), { mode: 0o600 })
  const open = (match: RequestMatch): Exchange[] => [...exchanges].filter(({ request }) => matches(match, request))

  return {
    server,
    kubeconfig,
    requests,
    get connections(): number {
      return sockets.size
    },
    count: (match) => requests.filter((request) => matches(match, request)).length,
    inject(match, fault, { times = Infinity } = {}): InjectedFault {
      const rule: Rule = { match, fault, times, removal: Promise.withResolvers(), hits: 0 }
      rules.add(rule)
      return {
        get hits(): number {
          return rule.hits
        },
        remove(): void {
          rules.delete(rule)
          rule.removal.resolve()
        },
      }
    },
    stallOpen(match): InjectedFault {
      const { promise, resolve } = Promise.withResolvers<void>()
      const stalled = open(match)
      for (const exchange of stalled) exchange.stalls.push(promise)
      return { hits: stalled.length, remove: () => resolve() }
    },
    cutOpen: (match) => open(match).forEach(cut),
    async stop(): Promise<void> {
      if (!listener.listening) return
      listener.close()
      for (const socket of sockets) socket.destroy()
      upstream.agent.destroy()
      await once(listener, 'close')
    },
  }
}

function describe({ method, url, headers }: Http2ServerRequest, body: string): ProxiedRequest {
  const [path = '', search] = url.split('?')
  const query = new URLSearchParams(search)
  const kind = method !== 'GET' ? 'write' : ['1', 'true'].includes(query.get('watch') ?? '') ? 'watch' : 'read'
  return { kind, method, path, query, headers, body, status: undefined, open: true }
}
