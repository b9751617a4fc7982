import { once } from 'node:events'
import { request } from 'node:https'
import { connect, createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { uniqueName, WIDGETS } from 'test-support'
import { expect, onTestFinished } from 'vitest'
import { rig } from './rig.ts'

const HEARD = { heard: 'yes' }

/** The API server takes up a configuration a moment after it is stored. These two answer only `reached`. */
function listen(on) {
  const options = { id: 'heard', labels: HEARD, operations: ['CREATE'] }
  on.mutate(WIDGETS, options, ({ patch }) => patch.merge({ spec: { isMutated: true } }))
  on.validate(WIDGETS, options, ({ spec }) => {
    if (spec.isMutated) throw new Error('heard')
  })
}

export async function reached({ widgets, namespace }) {
  const body = { metadata: { name: 'probe', namespace, labels: HEARD } }
  await expect
    .poll(() => widgets.create(body, { dryRun: true }).catch((error) => error.message))
    .toContain("The validate handler 'heard' failed")
}

/** A rig whose operators register their webhooks under a name of the test's own. */
export async function admissionRig() {
  const base = await rig()
  const managed = uniqueName('hooks')
  const configurations = (kind) => base.admin.resource(`${kind}webhookconfigurations`)
  onTestFinished(() =>
    Promise.all(
      ['validating', 'mutating'].map((kind) => configurations(kind).delete(managed, { ignoreNotFound: true })),
    ),
  )
  const launch = (register, { webhooks, ...options } = {}) =>
    base.start((on, operator) => (listen(on), register(on, operator)), {
      ...options,
      webhooks: { managed, port: 0, address: '127.0.0.1', checkInterval: '100ms', ...webhooks },
    })
  return {
    ...base,
    managed,
    launch,
    configurations,
    entries: async (kind = 'validating') => (await configurations(kind).find(managed))?.webhooks,
    serve: async (register, options) => {
      const operator = await launch(register, options)
      await reached(base)
      return operator
    },
  }
}

/** Stands where a Service would, and sends each connection to the next of `ports`. */
export async function balancer() {
  const [ports, sockets] = [[], new Set()]
  let turn = 0
  const server = createServer((socket) => {
    const upstream = connect(ports[turn++ % ports.length] ?? 0, '127.0.0.1')
    for (const [from, to] of [
      [socket, upstream],
      [upstream, socket],
    ]) {
      sockets.add(from)
      from
        .on('error', () => {})
        .on('close', () => (sockets.delete(from), to.resume().end()))
        .pipe(to)
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  // Resolves once the API server has closed its side too, and so will not try the connection again.
  const hangUp = () =>
    Promise.all(
      [...sockets].map((socket) => new Promise((resolve) => socket.unpipe().resume().end().on('close', resolve))),
    )
  onTestFinished(() => (server.close(), sockets.forEach((socket) => socket.destroy())))
  return { ports, hangUp, port: server.address().port }
}

export function reviewOf(overrides = {}) {
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    request: {
      uid: 'u',
      operation: 'CREATE',
      kind: { group: 'test.example.com', version: 'v1', kind: 'Widget' },
      resource: { group: 'test.example.com', version: 'v1', resource: 'widgets' },
      userInfo: { username: 'someone' },
      object: { apiVersion: 'test.example.com/v1', kind: 'Widget', metadata: { name: 'w' }, spec: {} },
      ...overrides,
    },
  }
}

/** One request to an operator's own server, on a new connection. */
export async function post(operator, path, body = JSON.stringify(reviewOf()), options = {}) {
  const { ports, webhooks } = operator.health()
  const headers = { 'content-type': 'application/json' }
  const outgoing = request({
    host: '127.0.0.1',
    port: ports.webhooks,
    ca: webhooks.ca,
    agent: false,
    method: 'POST',
    path,
    headers,
    ...options,
  })
  const [response] = await once(outgoing.end(body), 'response')
  outgoing.on('error', () => {})
  const { serialNumber } = response.socket.getPeerCertificate()
  return { serialNumber, status: response.statusCode, text: await text(response) }
}
