// The baseline operator, which does the minimum: one list, one watch, and only the necessary patches. It never retries.

import { readFileSync } from 'node:fs'
import { type ClientHttp2Stream, connect } from 'node:http2'

interface Thing {
  metadata: { name: string; uid: string; resourceVersion: string; finalizers?: string[]; deletionTimestamp?: string }
  spec: { size: number }
  status?: { size?: number }
}

const { ACCOUNT, KUBERNETES_SERVICE_PORT, NAMESPACE, WORKLOAD } = process.env
const THINGS = `/apis/bench.example.com/v1/namespaces/${NAMESPACE}/things`
const authorization = `Bearer ${readFileSync(`${ACCOUNT}/token`, 'utf8')}`
const session = connect(`https://127.0.0.1:${KUBERNETES_SERVICE_PORT}`, { ca: readFileSync(`${ACCOUNT}/ca.crt`) })
/** Records the work last sent for each object, so that the watch event for our own patch causes no further patch. */
const sent = new Map<string, number>()
const queue: Thing[] = []
let [running, next] = [0, 0]

function textOf(stream: ClientHttp2Stream): Promise<string> {
  return new Promise((resolve) => {
    let text = ''
    stream
      .setEncoding('utf8')
      .on('data', (chunk: string) => (text += chunk))
      .on('end', () => resolve(text))
  })
}

/** Sends a patch, and discards the response body. */
function patch(path: string, body: object, type = 'merge-patch+json'): Promise<void> {
  return new Promise((resolve) => {
    const headers = { ':method': 'PATCH', ':path': path, authorization, 'content-type': `application/${type}` }
    session.request(headers).on('close', resolve).end(JSON.stringify(body)).resume()
  })
}

async function handle({
  metadata: { name, uid, finalizers, deletionTimestamp },
  spec: { size },
}: Thing): Promise<void> {
  if (WORKLOAD === 'children') {
    const ownerReferences = [{ apiVersion: 'bench.example.com/v1', kind: 'Thing', name, uid, controller: true }]
    const child = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, ownerReferences },
      data: { size: String(size) },
    }
    await patch(
      `/api/v1/namespaces/${NAMESPACE}/configmaps/${name}?fieldManager=floor&force=true`,
      child,
      'apply-patch+yaml',
    )
    return patch(`${THINGS}/${name}/status`, { status: { size } })
  }
  if (deletionTimestamp) return patch(`${THINGS}/${name}`, { metadata: { finalizers: null } })
  if (!finalizers) await patch(`${THINGS}/${name}`, { metadata: { finalizers: ['example.com/floor'] } })
  await patch(`${THINGS}/${name}/status`, { status: { size } })
}

function pump(): void {
  while (running < 16 && next < queue.length) {
    running++
    void handle(queue[next++] as Thing).then(() => (running--, pump()))
  }
  if (next === queue.length) queue.length = next = 0
}

function notice(thing: Thing): void {
  const { uid, deletionTimestamp } = thing.metadata
  const wanted = deletionTimestamp ? -1 : thing.spec.size
  if (sent.get(uid) === wanted || thing.status?.size === wanted) return
  sent.set(uid, wanted)
  queue.push(thing)
  pump()
}

const list = JSON.parse(await textOf(session.request({ ':path': THINGS, authorization }))) as {
  metadata: Thing['metadata']
  items: Thing[]
}
list.items.splice(0).forEach(notice)
let version = list.metadata.resourceVersion

/** Watches from the last resourceVersion. A busy API server ends watches, so even this baseline has to reconnect. */
function watch(): void {
  let rest = ''
  session
    .request({ ':path': `${THINGS}?watch=1&resourceVersion=${version}`, authorization })
    .setEncoding('utf8')
    .on('end', watch)
    .on('data', (chunk: string) => {
      const lines = (rest + chunk).split('\n')
      rest = lines.pop() as string
      for (const line of lines) {
        const { type, object } = JSON.parse(line) as { type: string; object: Thing }
        if (type === 'ERROR') throw new Error(line)
        version = object.metadata.resourceVersion
        if (type === 'DELETED') sent.delete(object.metadata.uid)
        else notice(object)
      }
    })
}

watch()
process.on('disconnect', () => process.exit(1))
process.send?.('ready')
