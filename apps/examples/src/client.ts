// The examples of docs/reference/client.md.

import { ApiError, type Client, createCache, type KubeObject } from 'keelson'

interface ConfigMap extends KubeObject {
  data: Record<string, string>
}

export async function readAndWrite(client: Client, namespace: string): Promise<ConfigMap> {
  const maps = client.resource<ConfigMap>('v1/configmaps')
  const settings = await maps.create({ metadata: { name: 'settings', namespace }, data: { visits: '0' } })
  await maps.patch(settings, { metadata: { labels: { app: 'shop' } } })
  await maps.update(settings, ({ data }) => (data.visits = String(Number(data.visits) + 1)))
  return maps.get('settings', { namespace })
}

export async function createOnce(client: Client, name: string): Promise<void> {
  try {
    await client.resource('v1/namespaces').create({ metadata: { name } })
  } catch (error) {
    if (!(error instanceof ApiError && error.isAlreadyExists)) throw error
  }
}

export async function follow(
  client: Client,
  namespace: string,
  signal: AbortSignal,
  log: (line: string) => void,
): Promise<void> {
  const events = client.resource('configmaps').watch({ namespace, labelSelector: { app: 'shop' }, signal })
  for await (const { type, object } of events) log(`${type} ${object.metadata.name}`)
}

export async function lookUp(client: Client, namespace: string): Promise<string[]> {
  const cache = createCache(client, { namespaces: [namespace] })
  const maps = cache.watch('v1/configmaps', { metadataOnly: true })
  maps.addIndex('app', ({ metadata }) => metadata.labels?.app)
  await maps.synced()
  const names = maps.byIndex('app', 'shop').map(({ metadata }) => metadata.name)
  await cache.close()
  return names
}
