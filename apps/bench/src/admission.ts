import { once } from 'node:events'
import { connect } from 'node:tls'
import { makeAuthority, makeServerPair } from '@keelson/webhooks'
import { drive } from './driver.ts'
import type { Figures } from './report.ts'
import type { Rig } from './rig.ts'

const CONNECTIONS = 16
const [WARM_UP_MS, MEASURED_MS] = [2000, 3000]

/**
 * Measures admission requests per second. The load comes from raw TLS sockets, so that the server is the bottleneck.
 */
export async function admission(rig: Rig, contender: 'echo' | 'keelson'): Promise<Figures> {
  const namespace = await rig.addNamespace()
  {
    using driver = drive(rig.client, namespace, 'level')
    await driver.create(['reviewed'])
  }
  const object = await rig.client.resource('things').get('reviewed', { namespace })
  const names = { group: 'bench.example.com', version: 'v1' }
  const asked = {
    uid: 'u',
    operation: 'CREATE',
    kind: { ...names, kind: 'Thing' },
    resource: { ...names, resource: 'things' },
    namespace,
    userInfo: { username: 'someone' },
    object,
  }
  const body = JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request: asked })
  const request = Buffer.from(
    `POST /validate/pass?timeout=10s HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n${body}`,
  )

  const validity = { now: Date.now(), lifetime: 3_600_000 }
  const authority = await makeAuthority(validity)
  const { cert: CERT, key: KEY } = await makeServerPair(authority, '127.0.0.1', validity)
  const server = rig.launch(contender, namespace, 'admission', {
    CERT,
    KEY,
    OPTIONS: JSON.stringify({ webhooks: { host: '127.0.0.1', port: 0 } }),
  })
  const { health } = await server.ask()
  const from = performance.now() + WARM_UP_MS
  let answers = 0
  await Promise.all(
    Array.from({ length: CONNECTIONS }, () => {
      const socket = connect({
        host: '127.0.0.1',
        port: health.ports.webhooks,
        ca: health.webhooks?.ca ?? authority.cert,
      })
      socket.on('data', (chunk: Buffer) => {
        if (!chunk.includes('"allowed":true')) throw new Error(`Not allowed: ${chunk.toString()}`)
        const now = performance.now()
        if (now > from + MEASURED_MS) return void socket.end()
        if (now > from) answers++
        socket.write(request)
      })
      socket.write(request)
      return once(socket, 'close')
    }),
  )
  await server.stop()
  return { 'Requests a second': answers / (MEASURED_MS / 1000) }
}
