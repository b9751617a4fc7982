// For proxies, HTTP/1.1 and plain HTTP. It is loaded only for those.

import type { ConnectionOptions } from 'node:tls'
import { ConfigError, type RawResponse } from '@keelson/contracts'
import { Agent, type Dispatcher, ProxyAgent } from 'undici'
import { CONNECT_TIMEOUT_MS, type Exchange, type Line, type LineSettings } from './line.ts'

export function agentFor(proxy: string | undefined, tls: ConnectionOptions, options: Agent.Options = {}): Dispatcher {
  if (!proxy) return new Agent({ ...options, connect: tls as Agent.Options['connect'] })
  if (!/^(https?|socks5):\/\//.test(proxy) || !URL.canParse(proxy)) {
    // The URL may hold a password.
    throw new ConfigError('The proxy URL is not usable. It must begin with http://, https:// or socks5://.')
  }
  return new ProxyAgent({ ...options, uri: proxy, requestTls: tls })
}

export function openUndiciLine(settings: LineSettings, proxy: string | undefined, allowH2: boolean): Line {
  const { origin, pingInterval, onClose } = settings
  const tls = { ...settings.tls, allowH2 }
  // No cap on connections: under one, writes would queue behind watches for ever.
  // No timeouts of undici's either: each request has its own deadline, and a quiet watch is not a dead one.
  const agent = agentFor(proxy, tls, {
    allowH2,
    headersTimeout: 0,
    bodyTimeout: 0,
    connectTimeout: CONNECT_TIMEOUT_MS,
    h2Options: { pingInterval },
  })
  let isClosed = false
  const line: Line = {
    get hasRoom(): boolean {
      return !isClosed
    },
    send(request, receiver): Exchange {
      let control: Dispatcher.DispatchController | undefined
      let reason: Error | undefined
      agent.dispatch(
        { ...request, origin },
        {
          // A request can be aborted only once it has a connection.
          onRequestStart: (given) => (reason ? given.abort(reason) : void (control = given)),
          onResponseStart(_control, status, headers): void {
            if (status >= 200) receiver.head(status, headers as RawResponse['headers'])
          },
          onResponseData(given, chunk): void {
            try {
              if (!receiver.data(chunk)) given.pause()
            } catch (error) {
              given.abort(error as Error)
            }
          },
          onResponseEnd: () => ((control = undefined), receiver.end()),
          onResponseError: (_control, error) => ((control = undefined), receiver.fail(error)),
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
      if (!isClosed) agent.close(() => onClose(line))
      isClosed = true
    },
    destroy: () => agent.destroy(),
  }
  return line
}
