// Keeps a development run from acting on a real cluster with another key than the deployed operator's. The deployed
// operator would refuse all that the run had signed.

import { type Client, ConfigError } from '@keelson/contracts'
import { isName, type Settings } from '@keelson/operator'
import { keyIdIn } from '@keelson/progress'
import { isPlanned, type Registry } from '@keelson/registry'
import { discoverKinds, storagesFor } from '@keelson/runner'

const ADVICE =
  "Set KEELSON_SIGNING_KEYS, or whatever 'signing.keys' reads, to the keys in the deployed operator's Secret."

/** Rejects if the objects that the operator serves are signed, and none of them with the key that it would sign with. */
export async function checkDeployedKey(
  client: Client,
  { config, wantsSigning, cache }: Settings,
  { handlers }: Registry,
): Promise<void> {
  if (wantsSigning && !config.signer)
    throw new ConfigError(`On a real cluster, keelson dev needs the deployed signing key. ${ADVICE}`)
  const found = new Set<string>()
  // An operator with a pattern among its namespaces is looked for across the cluster.
  const namespaces = cache.namespaces?.every(isName) ? cache.namespaces : [undefined]
  const { kinds } = await discoverKinds(client, handlers.filter(isPlanned))
  for (const kind of kinds.values()) {
    if (kind instanceof ConfigError) throw kind
    const { resource } = kind
    const api = client.resource({ apiVersion: resource.apiVersion, plural: resource.plural })
    const [storage] = storagesFor(config, resource)
    for (const namespace of resource.namespaced ? namespaces : [undefined]) {
      for await (const body of api.iterate({ namespace })) {
        const keyId = keyIdIn(storage.read(body) ?? '')
        if (keyId !== undefined && keyId === config.signer?.keyId) return
        if (keyId !== undefined) found.add(keyId)
      }
    }
  }
  if (found.size > 0)
    throw new ConfigError(
      `The objects in this cluster are signed, but not with ${config.signer ? "this run's first key" : 'any key of this run'}. ${ADVICE}`,
    )
}
