import { type Client, sleep, systemClock, type TypedResource } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { crdsOf } from '@keelson/schema'

const TIMEOUT_MS = 30_000

/** Applies the CRDs of the resources, and waits until they are served. Returns their names. */
export async function installCrds(client: Client, resources: readonly TypedResource[]): Promise<string[]> {
  const api = client.resource('apiextensions.k8s.io/v1/customresourcedefinitions')
  const signal = AbortSignal.timeout(TIMEOUT_MS)
  const crds = crdsOf(resources)
  for (const crd of crds) {
    const live = valueAt(await api.find(crd), 'spec.conversion')
    // A conversion webhook that is configured already stays, because another replica may be serving it.
    const conversion = crd.spec.conversion && valueAt(live, 'strategy') === 'Webhook' ? live : crd.spec.conversion
    await api.apply({ ...crd, spec: { ...crd.spec, conversion } }, { fieldManager: 'keelson', force: true })
    await api.waitFor(crd, 'Established', { signal })
  }
  for (const resource of resources.filter(({ plural, group }) =>
    crds.some(({ metadata }) => metadata.name === `${plural}.${group}`),
  ))
    while ((await client.discovery.search(resource)).length === 0) await sleep(systemClock, 50, signal)
  return crds.map(({ metadata }) => metadata.name)
}
