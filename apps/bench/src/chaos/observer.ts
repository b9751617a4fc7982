// Watches the API server, and records in the ledger each success that is stored, each child that is deleted, and each
// warning of a skipped cleanup.

import { annotationStorage, readState } from '@keelson/progress'
import type { Client, KubeObject } from 'keelson'
import { append, type Entry } from './ledger.ts'
import { HOME, OPERATOR, THINGS } from './model.ts'

const storage = annotationStorage(OPERATOR, { group: 'bench.example.com', kind: 'Thing' })

export function observe(client: Client, ledger: string): Disposable {
  const stopping = new AbortController()
  const options = { signal: stopping.signal, persistent: true, maxBackoff: '500ms', onState: (): void => {} } as const

  void (async () => {
    for await (const { object } of client.resource(THINGS).watch({ ...options, namespace: HOME })) {
      const entry = storedIn(object)
      if (entry) append(ledger, entry)
    }
  })()
  void (async () => {
    for await (const { type, object } of client.resource('v1/configmaps').watch(options)) {
      const { uid, name, labels, ownerReferences } = object.metadata
      const parent = labels?.[`${OPERATOR}/parent`] ?? ownerReferences?.[0]?.uid
      if (type === 'DELETED') append(ledger, { what: 'child gone', uid, name, parent })
    }
  })()
  void (async () => {
    const events = client.resource<KubeObject & { involvedObject: { uid: string } }>('v1/events')
    for await (const { object } of events.watch({
      ...options,
      namespace: HOME,
      fieldSelector: 'reason=CleanupSkipped',
    }))
      append(ledger, { what: 'warned', uid: object.involvedObject.uid })
  })()
  return { [Symbol.dispose]: () => stopping.abort() }
}

function storedIn(object: KubeObject): Entry | undefined {
  const text = storage.read(object)
  const reading = readState(text, object)
  if (text === undefined || reading.problem !== undefined) return undefined
  const { created, delete: deletion, update } = reading.state
  return {
    what: 'stored',
    uid: object.metadata.uid,
    version: Number(object.metadata.resourceVersion),
    isDeleting: object.metadata.deletionTimestamp !== undefined,
    tokens: [...text.matchAll(/"token":"([^"]+)"/g)].map(([, token]) => token as string),
    done: [...(created ? ['provision'] : []), ...(deletion.teardown?.done ? ['teardown'] : [])],
    color: update.recolor?.seen as number | undefined,
  }
}
