import { testClient, testCluster, testProxy } from 'test-support'
import { openApplySet } from '../src/internal.ts'

export const of = (apiVersion, kind, name, content, metadata) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...content,
})
export const map = (name, data = { key: 'value' }, metadata) => of('v1', 'ConfigMap', name, { data }, metadata)
export const service = (spec) => of('v1', 'Service', 'x', { spec: { selector: { app: 'a' }, ...spec } })
const podTemplate = (container, pod) => ({
  metadata: { labels: { app: 'a' } },
  spec: { containers: [{ name: 'main', image: 'web', ...container }], ...pod },
})
export const deployment = (container, pod, spec) =>
  of('apps/v1', 'Deployment', 'x', {
    spec: { selector: { matchLabels: { app: 'a' } }, template: podTemplate(container, pod), ...spec },
  })
export const job = (name, spec, container) =>
  of('batch/v1', 'Job', name, { spec: { template: podTemplate(container, { restartPolicy: 'Never' }), ...spec } })

export const actionsOf = ({ results }) => results.map(({ action, name }) => `${action} ${name}`)
/** Each result's error, or else its action. */
export const outcomesOf = ({ results }) => results.map(({ action, error }) => error ?? action)

export async function setup(options = {}) {
  const cluster = await testCluster()
  const { admin, namespace } = cluster
  const proxy = await testProxy()
  const client = await testClient({ kubeconfig: proxy.kubeconfig })
  const open = (more) => openApplySet(client, { id: 'set', namespace, ...options, ...more })
  const maps = admin.resource('v1/configmaps')
  const apiOf = ({ apiVersion, kind }) => admin.resource({ apiVersion, kind })
  return {
    ...cluster,
    proxy,
    maps,
    open,
    apiOf,
    set: open(),
    find: (name) => maps.find(name, { namespace }),
    live: (manifest) => apiOf(manifest).find(manifest.metadata.name, { namespace }),
    /** Edits a child as `kubectl edit` does. */
    byHand: (manifest, edit) =>
      apiOf(manifest).update(manifest.metadata.name, (body) => void edit(body), { namespace }),
    /** Applies again, and returns the outcomes with the number of writes that this took. */
    again: async (set, children) => {
      const writes = proxy.count('write')
      return [...outcomesOf(await set.apply(children)), proxy.count('write') - writes]
    },
  }
}
