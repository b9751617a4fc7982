// Connections through undici. This module is loaded with the first request.

import type { Socket } from 'node:net'
import { type ConnectionOptions, createSecureContext, type SecureContext } from 'node:tls'
import { ConfigError, messageOf, type RawResponse } from '@keelson/contracts'
import { Agent, buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici'
import { ConnectionError } from '../connection-error.ts'
import { type Connections, NotSentError, type Send } from './exchange.ts'
import { trustIn } from './tls.ts'

export interface ConnectionSettings {
  readonly origin: string
  readonly proxy: string | undefined
  readonly tls: ConnectionOptions
  readonly pingInterval: number
  /** Over HTTP/2, undici joins the values of a repeated header, which would turn impersonated groups into one. */
  readonly hasRepeatedHeaders: boolean
}

/** undici's header and body timeouts are off. Each request has its own deadline, and a quiet watch is not dead. */
const TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0, connectTimeout: 10_000 }

/**
 * Ordinary requests use HTTP/1.1. The server sends a header for each warning, and a write can cause hundreds. undici's
 * HTTP/2 fails a response with more than 128 headers, and refuses requests once 10 MB of bodies are queued.
 */
const FOR_REQUESTS = {
  ...TIMEOUTS,
  allowH2: false,
  maxHeaderSize: 2 ** 20,
  connections: 256,
  // This is shorter than the idle timeouts of common load balancers, so that they do not close a connection under us.
  keepAliveTimeout: 30_000,
}

export function openConnections(settings: ConnectionSettings): Connections {
  const { origin, proxy, tls, pingInterval } = settings
  // undici cannot destroy a socket that is still connecting. A `signal` in the TLS options could, but Node.js would then
  // keep every closed socket in memory for as long as that signal lives.
  const connecting = new Set<Socket>()
  let secureContext: SecureContext | undefined

  function connectorFor(allowH2: boolean): buildConnector.connector {
    let connect: ((...args: Parameters<buildConnector.connector>) => Socket) | undefined
    return (target, done) => {
      // Without a shared context, each connection would parse the certificates again.
      secureContext ??= createSecureContext(tls)
      const options = {
        ...tls,
        secureContext,
        allowH2,
        timeout: TIMEOUTS.connectTimeout,
      } as buildConnector.BuildOptions
      connect ??= buildConnector(options) as NonNullable<typeof connect>
      const socket: Socket = connect(target, (...result) => (connecting.delete(socket), done(...result)))
      connecting.add(socket)
    }
  }

  // All requests go to one origin, so without a proxy they can skip the Agent's search for its pool.
  const connect = connectorFor(false)
  const openRequestPool = (): Dispatcher =>
    proxy ? agentFor(proxy, tls, FOR_REQUESTS) : new Pool(origin, { ...FOR_REQUESTS, connect })
  let requests = openRequestPool()
  const replaced = new Set<Dispatcher>()
  let isClosed = false
  // Streams have no deadline, so they use HTTP/2, whose pings reveal a dead connection.
  const allowH2 = !settings.hasRepeatedHeaders
  const forStreams = { ...TIMEOUTS, allowH2, h2Options: { pingInterval } }
  const streams = proxy
    ? agentFor(proxy, tls, forStreams)
    : new Agent({ ...forStreams, connect: connectorFor(allowH2) })

  /**
   * Sends later requests on new connections, and lets those in flight run to their end. A network that has dropped one
   * connection in silence has probably dropped the idle ones too, and each would hold a request until its timeout.
   */
  function replaceRequestPool(suspect: Dispatcher): void {
    if (isClosed || suspect !== requests) return
    replaced.add(suspect)
    suspect.close(() => replaced.delete(suspect))
    requests = openRequestPool()
  }

  return {
    request: senderFor(() => requests, origin, { onTimeout: replaceRequestPool }),
    stream: senderFor(() => streams, origin, { onBrokenConnection: () => replaceRequestPool(requests) }),
    close(): void {
      isClosed = true
      for (const agent of [requests, streams]) agent.close(() => {})
    },
    destroy(): void {
      isClosed = true
      for (const agent of [requests, streams, ...replaced]) agent.destroy(() => {})
      for (const socket of connecting) socket.destroy(new Error('the client was closed'))
    },
  }
}

export function agentFor(proxy: string | undefined, given: ConnectionOptions, options: Agent.Options = {}): Dispatcher {
  const tls = { ...given, allowH2: options.allowH2 }
  if (!proxy) return new Agent({ ...options, connect: tls as Agent.Options['connect'] })
  if (!/^(https?|socks5h?):\/\//.test(proxy) || !URL.canParse(proxy)) {
    // The message does not quote the URL, because the URL may hold a password.
    throw new ConfigError('The proxy URL is not usable. It must begin with http://, https:// or socks5://.')
  }
  return new ProxyAgent({
    ...options,
    uri: proxy.replace(/^socks5h/, 'socks5'),
    requestTls: tls,
    proxyTls: trustIn(undefined),
  })
}

/** Listeners for the failures that may mean that the network has dropped a connection. */
interface FailureListeners {
  /** Called when a request has timed out, with the agent that sent it. */
  readonly onTimeout?: (agent: Dispatcher) => void
  /** Called when a connection fails under a request that had started and that the client has not aborted. */
  readonly onBrokenConnection?: () => void
}

function senderFor(currentAgent: () => Dispatcher, origin: string, listeners: FailureListeners): Send {
  return ({ method, path, headers, body, fence }, handler) => {
    const agent = currentAgent()
    let control: Dispatcher.DispatchController | undefined
    let abortReason: Error | undefined
    let hasStarted = false
    agent.dispatch(
      // Without `reset: false`, undici closes the connection after each DELETE that has a body.
      { origin, method, path, headers, body, reset: false },
      {
        // undici can abort a request only once the request has a socket, so an earlier abort is carried out here.
        onRequestStart(given): void {
          hasStarted = true
          if (abortReason) return given.abort(abortReason)
          fence?.check()
          control = given
        },
        onResponseStart(_control, status, received): void {
          if (status >= 200) handler.head(status, received as RawResponse['headers'])
        },
        onResponseData(given, chunk): void {
          try {
            if (!handler.data(chunk)) given.pause()
          } catch (error) {
            given.abort(error as Error)
          }
        },
        onResponseEnd(): void {
          control = undefined
          handler.end()
        },
        onResponseError(_control, cause): void {
          control = undefined
          if (hasStarted && !abortReason) listeners.onBrokenConnection?.()
          handler.fail(hasStarted ? cause : new NotSentError(messageOf(cause), { cause }))
        },
      },
    )
    return {
      resume: () => control?.resume(),
      abort(reason): void {
        if (reason instanceof ConnectionError && reason.reason === 'timeout') listeners.onTimeout?.(agent)
        abortReason = new Error('the request was aborted')
        control?.abort(abortReason)
      },
    }
  }
}
