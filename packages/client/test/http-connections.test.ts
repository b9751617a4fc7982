// The transport against loopback servers that misbehave as HTTP allows. Nothing here is about Kubernetes.

import { execFileSync } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createSecureServer } from 'node:http2'
import { createServer as createHttpsServer } from 'node:https'
import { createServer as createTcpServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { duplexPair } from 'node:stream'
import { createServer as createTlsServer, TLSSocket } from 'node:tls'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { KeelsonError, onAbort, systemClock } from '@keelson/contracts'
import { failureOf } from 'test-support'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_LIMITS } from '../src/transport/framing.ts'
import { createTransport } from '../src/transport/transport.ts'

const IDENTITY = selfSigned()

function selfSigned() {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-lines-'))
  const [key, cert] = [join(folder, 'key'), join(folder, 'cert')]
  const options = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=lines'.split(' ')
  execFileSync('openssl', [...options, '-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  })
  const identity = { key: readFileSync(key, 'utf8'), cert: readFileSync(cert, 'utf8') }
  rmSync(folder, { recursive: true })
  return identity
}

async function clientOf(server, { credentials = () => ({ ca: IDENTITY.cert }), isOwnProxy, ...settings } = {}) {
  const sockets = []
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const closing = new AbortController()
  const address = `127.0.0.1:${server.address().port}`
  // An empty proxy keeps the environment's out.
  const endpoint = { server: `https://${address}`, source: 'the test', proxy: isOwnProxy ? `http://${address}` : '' }
  const transport = createTransport(
    { endpoint, ready: credentials },
    {
      clock: systemClock,
      closed: closing.signal,
      userAgent: 'test',
      timeout: 10_000,
      pingInterval: 60_000,
      limits: DEFAULT_LIMITS,
      ...settings,
    },
  )
  const close = () => (closing.abort(new Error('closed')), transport.destroy())
  onTestFinished(async () => {
    await close()
    for (const socket of sockets) socket.destroy()
    server.close()
  })
  const action = { verb: 'get', resource: '/' }
  return {
    sockets,
    close,
    get: (path = '/', more = {}) => transport.send({ path, action, ...more }),
    post: (body = '{}', more = {}) => transport.send({ method: 'POST', path: '/', body, action, ...more }),
    send: (request, fence) => transport.send({ path: '/', action, ...request }, fence),
    watch: async (signal = new AbortController().signal) =>
      oneByOne(await transport.stream({ path: '/watch', action, signal })),
  }
}

async function* oneByOne(batches) {
  for await (const batch of batches) yield* batch
}

/** A server that offers HTTP/2 and HTTP/1.1, as the API server does. */
function serving(handle, settings, options) {
  return clientOf(createSecureServer({ ...IDENTITY, allowHTTP1: true, ...options }, handle), settings)
}

/** A server that answers with raw HTTP/1.1, for what Node's server will not send. */
async function servingRaw(onRequest) {
  let requests = 0
  const server = createTlsServer(IDENTITY, (socket) =>
    socket.on('error', () => {}).once('data', () => onRequest(socket, ++requests)),
  )
  return { ...(await clientOf(server)), requests: () => requests }
}

/** Leaves a watch open and quiet, and answers every other request. */
function quietWatches(request, response) {
  if (request.url === '/watch') response.write('\n')
  else request.resume().on('end', () => response.end('ok'))
}

/** A server behind a relay. After `unpipe` on one of the relay's sockets, that connection is open but carries nothing. */
function servingThroughRelay(settings) {
  const server = createSecureServer({ ...IDENTITY, allowHTTP1: true }, quietWatches)
  const relay = createTcpServer((socket) => {
    const [near, far] = duplexPair()
    socket.pipe(near).pipe(socket)
    server.emit('connection', far)
  })
  return clientOf(relay, settings)
}

/** The client's own sockets, from now on. */
function clientSockets() {
  const spy = vi.spyOn(TLSSocket.prototype, 'connect')
  onTestFinished(() => spy.mockRestore())
  return spy.mock.contexts
}

describe('a write', () => {
  test.each([
    ['has no answer', ''],
    ['has half of an answer', 'HTTP/1.1 200 OK\r\ncontent-length: 8\r\n\r\nhalf'],
    ['has half of a chunked answer', 'HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n4\r\nhalf\r\n'],
  ])('that %s when its connection ends fails, and is never sent again', async (_, sent) => {
    const { post, requests } = await servingRaw((socket) => socket.end(sent))
    expect((await failureOf(post())).reason).toBe('broken')
    expect(requests()).toBe(1)
  })

  test('never takes half of a JSON answer of unknown length for a whole one', async () => {
    const { post } = await servingRaw((socket) =>
      socket.end('HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close\r\n\r\n{"a":'),
    )
    expect((await failureOf(post())).reason).toBe('malformed')
  })

  test('is tried only as often on a server that turns each connection away as on one that is down', async () => {
    const { post, sockets } = await clientOf(createTcpServer((socket) => socket.destroy()))
    const { reason } = await failureOf(post('{}', { timeout: 3000 }))
    expect([reason, sockets.length]).toEqual(['unreachable', 4])
  })

  test('is not sent if its fence closed while it was connecting', async () => {
    const handle = vi.fn(quietWatches)
    const { send, get, sockets } = await serving(handle)
    const check = () => {
      if (sockets.length > 0) throw new KeelsonError('The Lease was lost.')
    }
    const error = await failureOf(send({ method: 'POST', body: '{}' }, { check, closed: new AbortController().signal }))
    expect(error.message).toBe('The Lease was lost.')
    await get()
    expect(handle.mock.calls.map(([{ method }]) => method)).toEqual(['GET'])
  })

  test('that is aborted during its upload never looks whole to the server', async () => {
    const controller = new AbortController()
    const received = Promise.withResolvers()
    const { post } = await serving((request) => {
      controller.abort(new Error('enough'))
      request.resume().on('close', () => received.resolve(request.complete))
    })
    expect((await failureOf(post(Buffer.alloc(2 ** 26), { signal: controller.signal }))).message).toBe('enough')
    expect(await received.promise).toBe(false)
  })
})

describe('a connection', () => {
  test('serves one request after another, whatever the method', async () => {
    const { send, sockets } = await serving(quietWatches)
    for (const method of ['POST', 'DELETE', 'PATCH', 'DELETE', 'PUT', 'DELETE']) await send({ method, body: '{}' })
    expect(sockets.length).toBeLessThanOrEqual(2)
  })

  test('that hangs in its handshake obeys the deadline, and ends with the client', async () => {
    const ours = clientSockets()
    const { get, close } = await clientOf(createTcpServer())
    expect((await failureOf(get('/', { timeout: 500 }))).reason).toBe('timeout')
    await close()
    await expect.poll(() => ours.map(({ destroyed }) => destroyed)).toEqual([true])
  })

  test('that a proxy never opens ends with the client, also after its request has timed out', async () => {
    const silent = createTcpServer((socket) => socket.resume())
    const { get, close, sockets } = await clientOf(silent, { isOwnProxy: true })
    expect((await failureOf(get('/', { timeout: 500 }))).reason).toBe('timeout')
    await close()
    await expect.poll(() => sockets.map(({ closed }) => closed)).toEqual([true])
  })

  test('ends with the client, whether it is idle or carries a watch', async () => {
    const ours = clientSockets()
    const { get, watch, close } = await serving(quietWatches)
    await Promise.all([get(), watch()])
    await close()
    await expect.poll(() => ours.map(({ destroyed }) => destroyed)).toEqual([true, true])
  })

  test('does not stay in memory once it has closed', async () => {
    setFlagsFromString('--expose-gc')
    const collectGarbage = runInNewContext('gc')
    const ours = []
    const note = ({ socket }) => ours.push(new WeakRef(socket))
    subscribe('undici:client:connected', note)
    onTestFinished(() => unsubscribe('undici:client:connected', note))
    const { get } = await servingRaw((socket) =>
      socket.end('HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 2\r\n\r\nok'),
    )
    for (let count = 0; count < 20; count++) await get()
    expect(ours).toHaveLength(20)
    await expect.poll(() => (collectGarbage(), ours.filter((socket) => socket.deref()).length)).toBeLessThan(5)
  })

  test('is not used again after a request on it got no answer', async () => {
    const { post, requests } = await servingRaw((socket, count) => {
      if (count > 1) socket.write('HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok')
    })
    const controller = new AbortController()
    const unanswered = failureOf(post('{}', { signal: controller.signal }))
    await expect.poll(requests).toBe(1)
    controller.abort(new Error('enough'))
    await unanswered
    expect((await post()).body).toBe('ok')
  })

  test('is shared by watches, and a full one delays neither a watch nor a request', async () => {
    const { watch, get, sockets } = await serving(quietWatches, {}, { settings: { maxConcurrentStreams: 2 } })
    for (let count = 0; count < 4; count++) await watch()
    expect((await get()).body).toBe('ok')
    expect(sockets).toHaveLength(3)
  })

  test('outlives the watches that are aborted on it', async () => {
    const { watch, sockets } = await serving(quietWatches)
    await watch()
    for (let round = 0; round < 20; round++) {
      const controller = new AbortController()
      await watch(controller.signal)
      controller.abort(new Error('enough'))
    }
    expect(sockets).toHaveLength(1)
  })

  test.each([false, true])('that answers no ping fails its watch (replaced meanwhile: %s)', async (isReplaced) => {
    let credentials = { ca: IDENTITY.cert }
    const { watch, get, sockets } = await servingThroughRelay({ credentials: () => credentials, pingInterval: 300 })
    const values = await watch()
    if (isReplaced) credentials = { ...credentials, ...IDENTITY }
    await get()
    // The pings no longer reach the server.
    sockets[0].unpipe()
    expect((await failureOf(Array.fromAsync(values))).reason).toBe('broken')
  })

  test('is replaced for a new certificate, while its watch goes on', async () => {
    let credentials = { ca: IDENTITY.cert }
    let watched
    const { watch, get, sockets } = await serving(
      (request, response) => (request.url === '/watch' ? (watched = response).write('0\n') : response.end('ok')),
      { credentials: () => credentials },
    )
    const values = await watch()
    credentials = { ...credentials, ...IDENTITY }
    await get()
    watched.end('1\n')
    expect(await Array.fromAsync(values)).toEqual([0, 1])
    await expect.poll(() => sockets.map(({ destroyed }) => destroyed)).toEqual([true, false])
  })
})

describe('after the network has dropped every connection in silence, the next request takes a new one', () => {
  test('once a ping has got no answer', async () => {
    const { watch, post, sockets } = await servingThroughRelay({ pingInterval: 300 })
    const [values] = await Promise.all([watch(), post(), post(), post()])
    for (const socket of sockets) socket.unpipe()
    await failureOf(Array.fromAsync(values))
    expect((await post()).body).toBe('ok')
  })

  test('once a request has timed out', async () => {
    const { post, sockets } = await servingThroughRelay()
    await Promise.all([post(), post(), post()])
    for (const socket of sockets) socket.unpipe()
    expect((await failureOf(post('{}', { timeout: 100 }))).reason).toBe('timeout')
    expect((await post()).body).toBe('ok')
  })
})

test('the timeout of one request does not end another that is in flight', async () => {
  const held = []
  const { post, get } = await serving((request, response) => held.push(response))
  const write = post()
  await expect.poll(() => held).toHaveLength(1)
  expect((await failureOf(get('/', { timeout: 100 }))).reason).toBe('timeout')
  held[0].end('ok')
  expect((await write).body).toBe('ok')
})

describe.each([
  ['HTTP/2', (handle) => createSecureServer({ ...IDENTITY, allowHTTP1: true }, handle)],
  ['HTTP/1.1', (handle) => createHttpsServer(IDENTITY, handle)],
])('over %s', (_, serve) => {
  const PAD = 'x'.repeat(10_000)

  /** Writes until it is told to wait, and goes on when it may. */
  function flood(response, count, progress) {
    while (progress.sent < count) {
      if (response.write(`[${progress.sent++},"${PAD}"]\n`)) continue
      return void response.once('drain', () => flood(response, count, progress))
    }
    response.end()
  }

  test('readers that are behind pause their servers, hold up no request, and then miss nothing', async () => {
    const floods = []
    const { watch, get } = await clientOf(
      serve((request, response) => {
        if (request.url === '/') return response.end('ok')
        floods.push({ sent: 0 })
        flood(response, 3000, floods.at(-1))
      }),
    )
    const watches = await Promise.all(Array.from({ length: 10 }, () => watch()))
    const total = () => floods.reduce((sum, { sent }) => sum + sent, 0)
    for (let before; before !== total();) {
      before = total()
      for (let round = 0; round < 5; round++) await get()
    }
    expect(floods.filter(({ sent }) => sent === 3000)).toEqual([])
    let next = 0
    for await (const [number] of watches[0]) expect(number).toBe(next++)
    expect(next).toBe(3000)
  })

  test.each(['end', 'destroy'])('a reader that is behind learns of the %s of its stream', async (how) => {
    let watched
    const { watch, get } = await clientOf(
      serve((request, response) => {
        if (request.url === '/') return response.end('ok')
        if (request.httpVersionMajor === 1) response.setHeader('connection', 'close')
        // Without chunks, the end of the connection is the end of the answer.
        response.useChunkedEncodingByDefault = how !== 'end'
        watched = response
        watched.write('0\n')
      }),
    )
    const values = await watch()
    for (const line of ['1\n', '2\n', '3\n']) await Promise.all([watched.write(line), get()])
    watched[how](how === 'end' ? undefined : new Error('cut'))
    await get()
    await get()
    expect(await Array.fromAsync(values).catch(({ reason }) => reason)).toEqual(how === 'end' ? [0, 1, 2, 3] : 'broken')
  })

  test('large bodies go both ways side by side', async () => {
    const { post } = await clientOf(serve((request, response) => request.pipe(response)))
    const body = 'é'.repeat(2 ** 20)
    const answers = await Promise.all(Array.from({ length: 8 }, () => post(body)))
    expect(answers.every((each) => each.body === body)).toBe(true)
  })
})

test('a listener that throws keeps no other from hearing of an abort', () => {
  const controller = new AbortController()
  const later = vi.spyOn(process, 'nextTick').mockImplementation(() => {})
  const heard = vi.fn()
  onAbort(controller.signal, () => {
    throw new Error('broken')
  })
  onAbort(controller.signal, heard)
  controller.abort()
  const reports = later.mock.calls.map(([report]) => report)
  later.mockRestore()
  expect(heard).toHaveBeenCalledOnce()
  expect(reports[0]).toThrow('broken')
})
