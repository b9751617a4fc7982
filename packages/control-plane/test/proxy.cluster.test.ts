import { randomUUID } from 'node:crypto'
import { Agent, request } from 'undici'
import { afterEach, beforeEach, describe, expect, inject, test } from 'vitest'
import { startFaultProxy } from '../src/index.ts'

const plane = inject('plane')
const MAPS = '/api/v1/namespaces/default/configmaps'

describe.each([
  ['HTTP/2', true],
  ['HTTP/1.1', false],
])('over %s', (_, http2) => {
  let proxy, dispatcher, name
  const headers = { authorization: `Bearer ${plane.token}`, 'content-type': 'application/json' }
  const send = (path, options) => request(proxy.server + path, { dispatcher, headers, ...options })
  const create = () => send(MAPS, { method: 'POST', body: JSON.stringify({ metadata: { name } }) })
  const status = async () => (await send(`${MAPS}/${name}`)).statusCode

  async function watch() {
    const { body } = await send(`${MAPS}?watch=1&fieldSelector=metadata.name%3D${name}`)
    const seen = { chunks: [], error: undefined }
    body.on('data', (chunk) => seen.chunks.push(chunk)).on('error', (error) => (seen.error = error))
    return seen
  }

  beforeEach(async () => {
    proxy = await startFaultProxy(plane, { http2 })
    dispatcher = new Agent({ connect: { ca: plane.ca } })
    name = randomUUID()
  })

  afterEach(async () => {
    await dispatcher.destroy()
    await proxy.stop()
  })

  test('requests reach the real server and are counted', async () => {
    await create()
    expect(await status()).toBe(200)
    expect(proxy.requests).toMatchObject([
      { kind: 'write', path: MAPS, status: 201 },
      { kind: 'read', status: 200 },
    ])
    expect(proxy.count('write')).toBe(1)
    expect(':path' in proxy.requests[0].headers).toBe(http2)
  })

  test('a cut request does not reach the server, but one whose reply is lost does', async () => {
    proxy.inject('write', { type: 'cut' }, { times: 1 })
    proxy.inject('write', { type: 'lose-reply' }, { times: 1 })
    await expect(create()).rejects.toBeInstanceOf(Error)
    expect(await status()).toBe(404)
    await expect(create()).rejects.toBeInstanceOf(Error)
    expect(await status()).toBe(200)
  })

  test('responses can be replaced and rewritten', async () => {
    const fault = proxy.inject('read', { type: 'replace', status: 429 })
    expect([await status(), await status(), fault.hits]).toEqual([429, 429, 2])
    fault.remove()
    proxy.inject('read', { type: 'rewrite', edit: (body) => JSON.parse(body).reason })
    expect(await (await send(`${MAPS}/${name}`)).body.text()).toBe('NotFound')
  })

  test('a delayed request is overtaken', async () => {
    const fault = proxy.inject('read', { type: 'delay', ms: 1500 })
    const late = status()
    await expect.poll(() => fault.hits).toBe(1)
    await create()
    expect(await late).toBe(200)
  })

  test('a stalled watch gets its bytes only when released, while a new one flows', async () => {
    const stalled = await watch()
    const stall = proxy.stallOpen('watch')
    proxy.inject('watch', { type: 'rechunk', bytes: 16 })
    const fresh = await watch()
    await create()
    await expect.poll(() => Buffer.concat(fresh.chunks).toString()).toMatch(/"ADDED".*\n/)
    expect(fresh.chunks.length).toBeGreaterThan(3)
    expect(stalled.chunks).toEqual([])
    stall.remove()
    await expect.poll(() => Buffer.concat(stalled.chunks)).toEqual(Buffer.concat(fresh.chunks))
  })

  test('a cut watch ends in an error', async () => {
    const seen = await watch()
    proxy.cutOpen('watch')
    await expect.poll(() => seen.error).toBeInstanceOf(Error)
    await expect.poll(() => proxy.count(({ open }) => open)).toBe(0)
  })
})
