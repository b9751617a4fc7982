// Forwards one request through the fault proxy, and applies a fault to it if there is one.

import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http'
import { constants, type Http2ServerResponse } from 'node:http2'
import { type Agent, request as httpsRequest } from 'node:https'
import { text } from 'node:stream/consumers'
import { setImmediate, setTimeout } from 'node:timers/promises'
import type { Fault, ProxiedRequest } from './faults.ts'

export interface Exchange {
  readonly request: ProxiedRequest
  readonly response: Http2ServerResponse
  /** The proxy holds back the response body until all of these promises have resolved. */
  readonly stalls: Promise<void>[]
}

export interface Upstream {
  readonly server: string
  readonly agent: Agent
}

const HOP_BY_HOP = /^(:|host$|connection$|keep-alive$|transfer-encoding$|content-length$|accept-encoding$)/

export function cut({ response }: Exchange): void {
  // Under HTTP/2, reset the stream, because `destroy()` would look like a clean end to the client. Under HTTP/1.1,
  // `response` is a plain ServerResponse.
  if (response.req.httpVersionMajor === 2) response.stream.close(constants.NGHTTP2_INTERNAL_ERROR)
  else response.destroy()
}

export async function handleExchange(exchange: Exchange, upstream: Upstream, fault: Fault | undefined): Promise<void> {
  if (fault?.type === 'cut') return cut(exchange)
  if (fault?.type === 'replace') {
    const { status, headers, body = '' } = fault
    writeHead(exchange, status, { 'content-type': 'application/json', ...headers })
    return void exchange.response.end(typeof body === 'string' ? body : JSON.stringify(body))
  }
  if (fault?.type === 'delay') await setTimeout(fault.ms, undefined, { ref: false })

  const answer = await forward(exchange, upstream)
  if (fault?.type === 'lose-reply') return cut(exchange)
  writeHead(exchange, answer.statusCode ?? 502, endToEnd(answer.headers))
  if (fault?.type === 'rewrite') return void exchange.response.end(fault.edit(await text(answer)))
  await relay(answer, exchange, fault?.type === 'rechunk' ? fault.bytes : Infinity)
}

function forward({ request, response }: Exchange, { server, agent }: Upstream): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const { method, path, query, body } = request
    const headers = { ...endToEnd(request.headers), 'content-length': Buffer.byteLength(body) }
    const target = query.size > 0 ? `${path}?${query.toString()}` : path
    const outgoing = httpsRequest(server, { method, path: target, headers, agent }, resolve).on('error', reject)
    outgoing.end(body)
    if (request.open) response.once('close', () => outgoing.destroy())
    else outgoing.once('response', () => outgoing.destroy())
  })
}

async function relay(answer: IncomingMessage, { response, stalls }: Exchange, pieceSize: number): Promise<void> {
  for await (const chunk of answer as AsyncIterable<Buffer>) {
    await Promise.all(stalls)
    for (let start = 0; start < chunk.length; start += pieceSize) {
      response.write(chunk.subarray(start, start + pieceSize))
      if (pieceSize < chunk.length) await setImmediate()
    }
  }
  await Promise.all(stalls)
  response.end()
}

function writeHead({ request, response }: Exchange, status: number, headers: OutgoingHttpHeaders): void {
  request.status = status
  response.writeHead(status, headers)
  // Under HTTP/1.1, Node holds the headers back until the first write. A quiet watch would then not seem to have begun.
  if (response.req.httpVersionMajor === 1) (response as unknown as { flushHeaders(): void }).flushHeaders()
}

function endToEnd(headers: ProxiedRequest['headers']): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)))
}
