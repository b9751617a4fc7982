// The transport against loopback servers that misbehave as HTTP allows. Nothing here is about Kubernetes.

import { execFileSync } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { constants, createSecureServer } from 'node:http2'
import { createServer as createHttpsServer } from 'node:https'
import { createServer as createTcpServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createServer as createTlsServer, TLSSocket } from 'node:tls'
import { onAbort, systemClock } from '@keelson/contracts'
import { failureOf } from 'test-support'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_LIMITS } from '../src/transport/framing.ts'
import { createTransport } from '../src/transport/transport.ts'

const { NGHTTP2_CANCEL, NGHTTP2_INTERNAL_ERROR, NGHTTP2_NO_ERROR, NGHTTP2_REFUSED_STREAM } = constants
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

async function clientOf(server, { credentials = () => ({ ca: IDENTITY.cert }), ...settings } = {}) {
  const sockets = []
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const closing = new AbortController()
  // An empty proxy keeps the environment's out.
  const endpoint = { server: `https://127.0.0.1:${server.address().port}`, source: 'the test', proxy: '' }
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
    watch: (signal = new AbortController().signal) => transport.stream({ path: '/watch', action, signal }),
  }
}

function overHttp2(onStream, settings, options) {
  const server = createSecureServer({ ...IDENTITY, ...options })
  server.on('stream', (stream, headers) =>
    onStream(
      stream.on('error', () => {}),
      headers,
    ),
  )
  return clientOf(server, settings)
}

function answer(stream, text = 'ok', status = 200) {
  stream.respond({ ':status': status })
  stream.end(text)
}

const [DATA, HEADERS, RST_STREAM, SETTINGS, GOAWAY, WINDOW_UPDATE] = [0, 1, 3, 4, 7, 8]

function words(...numbers) {
  const bytes = Buffer.alloc(4 * numbers.length)
  for (const [at, number] of numbers.entries()) bytes.writeUInt32BE(number, 4 * at)
  return bytes
}

function frame(type, flags, id, payload = Buffer.alloc(0)) {
  return Buffer.concat([words(payload.length * 256 + type), Buffer.of(flags), words(id), payload])
}

const head = (id, ...fields) => frame(HEADERS, 4, id, Buffer.of(0x88, ...fields))
const part = (id, text) => frame(DATA, 0, id, Buffer.from(text))
const whole = (id) => Buffer.concat([head(id), frame(DATA, 1, id, Buffer.from('ok'))])
const goAway = (lastId, code = NGHTTP2_NO_ERROR) => frame(GOAWAY, 0, 0, words(lastId, code))

/** Frames by hand, for what Node's server will not send. It answers no ping, and never closes its side. */
async function overFrames(onRequest, { greeting = frame(SETTINGS, 0, 0), ...settings } = {}) {
  const frames = []
  let requests = 0
  const server = createTlsServer({ ...IDENTITY, ALPNProtocols: ['h2'], allowHalfOpen: true }, (socket) => {
    let [held, start] = [Buffer.alloc(0), 24]
    socket.on('error', () => {}).write(greeting)
    socket.on('data', (chunk) => {
      held = Buffer.concat([held, chunk])
      while (held.length >= start + 9 && held.length >= start + 9 + held.readUIntBE(start, 3)) {
        const [type, flags, id] = [held[start + 3], held[start + 4], held.readUInt32BE(start + 5)]
        start += 9 + held.readUIntBE(start, 3)
        frames.push({ type, flags, id })
        if (type === HEADERS) onRequest(socket, id, ++requests)
      }
    })
  })
  return { ...(await clientOf(server, settings)), frames, requests: () => requests }
}

/** The client's own sockets, from now on. */
function clientSockets() {
  const spy = vi.spyOn(TLSSocket.prototype, 'connect')
  onTestFinished(() => spy.mockRestore())
  return spy.mock.contexts
}

describe('after a GOAWAY', () => {
  test('a begun request runs to its end, and the next takes a new connection', async () => {
    const { post, sockets, requests } = await overFrames((socket, id) =>
      socket.write(Buffer.concat([goAway(id), whole(id)])),
    )
    expect([(await post()).body, (await post()).body]).toEqual(['ok', 'ok'])
    expect([requests(), sockets.length]).toEqual([2, 2])
  })

  test('a write that the server had not begun is sent again', async () => {
    const { post, requests } = await overFrames((socket, id, count) => socket.write(count > 1 ? whole(id) : goAway(0)))
    expect((await post()).body).toBe('ok')
    expect(requests()).toBe(2)
  })

  test.each([NGHTTP2_NO_ERROR, NGHTTP2_INTERNAL_ERROR, NGHTTP2_REFUSED_STREAM])(
    'a write that the server had begun is never sent again (code %i)',
    async (code) => {
      const { post, requests } = await overFrames((socket, id) => socket.end(goAway(id, code)))
      expect((await failureOf(post())).reason).toBe('broken')
      expect(requests()).toBe(1)
    },
  )

  test('a server that turns each connection away is tried only as often as one that is down', async () => {
    const greeting = Buffer.concat([frame(SETTINGS, 0, 0), goAway(0)])
    const { post, sockets } = await overFrames(() => {}, { greeting })
    const { reason } = await failureOf(post('{}', { timeout: 3000 }))
    expect([reason, sockets.length]).toEqual(['unreachable', 4])
  })

  test('the socket is freed even if the server never closes its side', async () => {
    const ours = clientSockets()
    const { get } = await overFrames((socket, id) => socket.write(Buffer.concat([goAway(id), whole(id)])), {
      pingInterval: 200,
    })
    await get()
    await expect.poll(() => ours.map(({ destroyed }) => destroyed), { timeout: 3000 }).toEqual([true])
  })

  test('closing the client frees the socket at once', async () => {
    const ours = clientSockets()
    const { watch, close } = await overFrames((socket, id) => socket.write(Buffer.concat([goAway(id), head(id)])))
    await watch()
    await close()
    await expect.poll(() => ours.map(({ destroyed }) => destroyed), { timeout: 3000 }).toEqual([true])
  })
})

describe('a reset stream', () => {
  test('is sent again if it was refused', async () => {
    const { post, requests } = await overFrames((socket, id, count) =>
      socket.write(count > 1 ? whole(id) : frame(RST_STREAM, 0, id, words(NGHTTP2_REFUSED_STREAM))),
    )
    expect((await post()).body).toBe('ok')
    expect(requests()).toBe(2)
  })

  test.each([NGHTTP2_NO_ERROR, NGHTTP2_CANCEL, NGHTTP2_INTERNAL_ERROR])(
    'fails a write that has no answer yet, which is not sent again (code %i)',
    async (code) => {
      const { post, requests } = await overFrames((socket, id) => socket.write(frame(RST_STREAM, 0, id, words(code))))
      expect((await failureOf(post())).reason).toBe('broken')
      expect(requests()).toBe(1)
    },
  )

  // Node reports such a reset just as it does an end, so only the content can tell.
  test('with no error code never passes half of a JSON answer for a whole one', async () => {
    const json = [0x0f, 0x10, 4, ...Buffer.from('json')]
    const { post } = await overFrames((socket, id) =>
      socket.write(Buffer.concat([head(id, ...json), part(id, '{"a":'), frame(RST_STREAM, 0, id, words(0))])),
    )
    expect((await failureOf(post())).reason).toBe('malformed')
  })

  test.each([NGHTTP2_CANCEL, NGHTTP2_INTERNAL_ERROR, NGHTTP2_REFUSED_STREAM])(
    'never passes half an answer for a whole one, nor repeats its write (code %i)',
    async (code) => {
      const { post, requests } = await overFrames((socket, id) =>
        socket.write(Buffer.concat([head(id), part(id, 'half'), frame(RST_STREAM, 0, id, words(code))])),
      )
      expect((await failureOf(post())).reason).toBe('broken')
      expect(requests()).toBe(1)
    },
  )

  test('keeps an answer that was whole before the upload was', async () => {
    const { post } = await overFrames((socket, id) =>
      socket.write(Buffer.concat([whole(id), frame(RST_STREAM, 0, id, words(NGHTTP2_NO_ERROR))])),
    )
    expect((await post('x'.repeat(2 ** 20))).body).toBe('ok')
  })
})

describe('a connection', () => {
  test.each([
    ['is closed', (socket) => socket.end()],
    ['is closed after a GOAWAY', (socket) => socket.end(goAway(1))],
    ['answers no ping', () => {}],
  ])('that %s in mid-answer fails the request', async (_, cut) => {
    const { post } = await overFrames(
      (socket, id) => socket.write(Buffer.concat([head(id), part(id, 'half')]), () => cut(socket)),
      { pingInterval: 200 },
    )
    expect((await failureOf(post())).reason).toBe('broken')
  })

  test.each([
    ['the handshake', () => clientOf(createTcpServer())],
    ['its settings', () => overFrames(() => {}, { greeting: '' })],
  ])('that hangs before %s obeys the deadline, and ends with the client', async (_, start) => {
    const ours = clientSockets()
    const { get, close } = await start()
    expect((await failureOf(get('/', { timeout: 300 }))).reason).toBe('timeout')
    await close()
    await expect.poll(() => ours.map(({ destroyed }) => destroyed)).toEqual([true])
  })

  test('whose server has stopped reading ends with the client', async () => {
    const ours = clientSockets()
    const window = Buffer.concat([Buffer.of(0, 4), words(2 ** 30)])
    const greeting = Buffer.concat([frame(SETTINGS, 0, 0, window), frame(WINDOW_UPDATE, 0, 0, words(2 ** 30))])
    const { post, close } = await overFrames((socket) => socket.pause(), { greeting })
    expect((await failureOf(post(Buffer.alloc(2 ** 26), { timeout: 1000 }))).reason).toBe('timeout')
    await close()
    await expect.poll(() => ours.map(({ destroyed }) => destroyed), { timeout: 3000 }).toEqual([true])
  })

  test('that is full of watches delays no request', async () => {
    const { watch, get, sockets } = await overHttp2(
      (stream, headers) => (headers[':path'] === '/watch' ? stream.respond() : answer(stream)),
      {},
      { settings: { maxConcurrentStreams: 2 } },
    )
    await Promise.all([watch(), watch(), watch(), watch()])
    expect((await get()).body).toBe('ok')
    expect(sockets).toHaveLength(3)
  })

  test('gets back the room of aborted requests, and outlives them', async () => {
    const { get, watch, sockets } = await overHttp2(
      (stream, headers) => (headers[':path'] === '/' ? answer(stream) : stream.respond()),
      {},
      { settings: { maxConcurrentStreams: 4 } },
    )
    await get()
    for (let round = 0; round < 20; round++) {
      const controller = new AbortController()
      const early = failureOf(get('/never', { signal: controller.signal }))
      if (round % 2) await watch(controller.signal)
      controller.abort(new Error('enough'))
      expect((await early).message).toBe('enough')
      await get()
    }
    expect(sockets).toHaveLength(1)
  })

  test('that has used up its stream ids is replaced', async () => {
    let session
    const note = ({ stream }) => (session ??= stream.session)
    subscribe('http2.client.stream.created', note)
    onTestFinished(() => void unsubscribe('http2.client.stream.created', note))
    const { post } = await overHttp2((stream) => answer(stream.resume()))
    await post()
    session.setNextStreamID(2 ** 31 - 3)
    for (let round = 0; round < 4; round++) expect((await post()).body).toBe('ok')
  })

  test('is still pinged after a new certificate has replaced it', async () => {
    let credentials = { ca: IDENTITY.cert }
    const { watch, get } = await overFrames((socket, id, count) => socket.write(count > 1 ? whole(id) : head(id)), {
      credentials: () => credentials,
      pingInterval: 500,
    })
    const values = await watch()
    credentials = { ...credentials, ...IDENTITY }
    await get()
    expect((await failureOf(Array.fromAsync(values))).message).toContain('stopped answering pings')
  })

  test('is replaced for a new certificate, while its watch goes on', async () => {
    let credentials = { ca: IDENTITY.cert }
    let watched
    const { watch, get, sockets } = await overHttp2(
      (stream, headers) => (headers[':path'] === '/watch' ? (watched = stream).respond() : answer(stream)),
      { credentials: () => credentials },
    )
    const values = await watch()
    credentials = { ...credentials, ...IDENTITY }
    await get()
    watched.end('1\n')
    expect(await Array.fromAsync(values)).toEqual([1])
    await expect.poll(() => sockets.map(({ destroyed }) => destroyed)).toEqual([true, false])
  })
})

test('an aborted upload never looks whole to the server', async () => {
  const controller = new AbortController()
  const { post, frames } = await overFrames(() => controller.abort(new Error('enough')))
  await failureOf(post('x'.repeat(2 ** 20), { signal: controller.signal }))
  await expect.poll(() => frames.some(({ type }) => type === RST_STREAM)).toBe(true)
  expect(frames.filter(({ type, flags }) => type === DATA && flags & 1)).toEqual([])
})

describe.each([
  ['HTTP/2', (handle) => createSecureServer(IDENTITY, handle)],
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
