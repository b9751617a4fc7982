// Walks over all the objects in a cluster on which an operator may have stored its state.

import { ApiError, type ApiResource, type Client, describeResource } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { BUILT_IN_KINDS } from '@keelson/schema'
import { warn } from './output.ts'

export interface Search {
  /** An undefined entry stands for the whole cluster. */
  readonly namespaces: readonly (string | undefined)[]
  /** By default every kind is searched, and one that cannot be listed causes only a warning. */
  readonly kinds?: readonly string[] | undefined
}

export async function* searchObjects(
  client: Client,
  { namespaces, kinds }: Search,
): AsyncGenerator<{ readonly resource: ApiResource; readonly body: KubeObject }> {
  const { discovery } = client
  const resources = kinds ? await Promise.all(kinds.map((name) => discovery.find(name))) : await discovery.search({})
  const unlisted = new Map<string, string>()
  for (const resource of resources.filter(
    ({ verbs, kind }) => verbs.includes('patch') && verbs.includes('list') && !['Event', 'Endpoints'].includes(kind),
  )) {
    const api = client.resource({ apiVersion: resource.apiVersion, plural: resource.plural })
    // On a built-in kind the state is in an annotation, and a Secret's data need not be read.
    const metadataOnly = BUILT_IN_KINDS.some(({ group }) => group === resource.group)
    for (const namespace of resource.namespaced ? namespaces : [undefined]) {
      try {
        for await (const body of api.iterate({ namespace, metadataOnly })) yield { resource, body }
      } catch (error) {
        if (kinds || !(error instanceof ApiError) || error.code === 401) throw error
        unlisted.set(describeResource(resource), error.message)
      }
    }
  }
  const [reason] = unlisted.values()
  if (reason)
    warn(`${unlisted.size} kinds cannot be listed, such as ${[...unlisted.keys()].slice(0, 3).join(', ')}. ${reason}`)
}
