// A connection through undici, for proxies, HTTP/1.1 and plain HTTP. This module is loaded only when it is needed.

import type { ConnectionOptions } from 'node:tls'
import { ConfigError, type RawResponse } from '@keelson/contracts'
import { Agent, type Dispatcher, ProxyAgent } from 'undici'
import {
  CONNECT_TIMEOUT_MS,
  type ConnectionSettings,
  type HttpConnection,
  MAX_HEADER_BYTES,
  type RequestHandle,
} from './http-connection.ts'
import { trustIn } from './tls.ts'

export function agentFor(proxy: string | undefined, tls: ConnectionOptions, options: Agent.Options = {}): Dispatcher {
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

export function openUndiciConnection(
  settings: ConnectionSettings,
  proxy: string | undefined,
  allowH2: boolean,
): HttpConnection {
  const { origin, pingInterval, onClose } = settings
  const tls = { ...settings.tls, allowH2 }
  // The number of sockets is not capped. With a cap, writes could queue behind watches for ever.
  // undici's header and body timeouts are off. Each request has its own deadline, and a quiet watch is not dead.
  const agent = agentFor(proxy, tls, {
    allowH2,
    headersTimeout: 0,
    bodyTimeout: 0,
    connectTimeout: CONNECT_TIMEOUT_MS,
    maxHeaderSize: MAX_HEADER_BYTES,
    h2Options: { pingInterval },
  })
  let isClosed = false
  const connection: HttpConnection = {
    get hasCapacity(): boolean {
      return !isClosed
    },
    send(request, handler): RequestHandle {
      let control: Dispatcher.DispatchController | undefined
      let reason: Error | undefined
      agent.dispatch(
        { ...request, origin },
        {
          // undici can abort a request only once the request has a socket, so an earlier abort is carried out here.
          onRequestStart: (given) => (reason ? given.abort(reason) : void (control = given)),
          onResponseStart(_control, status, headers): void {
            if (status >= 200) handler.head(status, headers as RawResponse['headers'])
          },
          onResponseData(given, chunk): void {
            try {
              if (!handler.data(chunk)) given.pause()
            } catch (error) {
              given.abort(error as Error)
            }
          },
          onResponseEnd: () => ((control = undefined), handler.end()),
          onResponseError: (_control, error) => ((control = undefined), handler.fail(error)),
        },
      )
      return {
        resume: () => control?.resume(),
        abort(): void {
          reason = new Error('the request was aborted')
          control?.abort(reason)
        },
      }
    },
    close(): void {
      if (!isClosed) agent.close(() => onClose(connection))
      isClosed = true
    },
    destroy: () => agent.destroy(),
  }
  return connection
}
