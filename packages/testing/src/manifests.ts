// Reads manifests from the files or the objects that a user gives, and installs CRDs among them.

import { statSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { flatten } from '@keelson/apply/internal'
import { readText } from '@keelson/client/internal'
import { type Client, ConfigError, messageOf, sleep, systemClock } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import type { KubeObject } from '@keelson/patch'

/** A manifest, or the path or file URL of a YAML or JSON file with any number of them. */
export type ManifestSource = string | URL | object

export async function manifestsInFile(file: string): Promise<unknown[]> {
  if (/^https?:/.test(file)) throw new ConfigError(`${file} is a URL. Download it, and name the file.`)
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
    throw new ConfigError(`${file} is a folder. Name its files, as in ${file}/*.yaml.`)
  const text = await readText(file, 'the file')
  const { CORE_SCHEMA, loadAll, mergeTag } = await import('js-yaml')
  try {
    return flatten(loadAll(text, { json: true, schema: CORE_SCHEMA.withTags(mergeTag) })).map(
      ({ manifest }) => manifest,
    )
  } catch (error) {
    const advice = text.includes('{{') ? ' If it is a Helm template, use the output of helm template.' : ''
    throw new ConfigError(`${file} is not valid YAML: ${messageOf(error).split('\n')[0]}.${advice}`)
  }
}

export async function manifestsIn(sources: ManifestSource | readonly ManifestSource[]): Promise<unknown[]> {
  const read = async (source: ManifestSource): Promise<unknown[]> => {
    if (source instanceof URL) return manifestsInFile(source.protocol === 'file:' ? fileURLToPath(source) : source.href)
    return typeof source === 'string' ? manifestsInFile(source) : flatten([source]).map(({ manifest }) => manifest)
  }
  return (await Promise.all([sources].flat().map(read))).flat()
}

/** A source may hold other objects too, as the installation file of a project does. Those are left out. */
export async function crdsIn(sources: readonly ManifestSource[]): Promise<KubeObject[]> {
  const crds: unknown[] = []
  for (const [index, source] of [sources].flat().entries()) {
    const found = (await manifestsIn(source)).filter((one) => valueAt(one, 'kind') === 'CustomResourceDefinition')
    const name =
      typeof source === 'string' || source instanceof URL ? source.toString() : `Entry ${index + 1} of 'crds'`
    if (found.length === 0)
      throw new ConfigError(
        `${name} holds no CustomResourceDefinition. For a typed resource, pass what its crd() returns.`,
      )
    crds.push(...found)
  }
  return crds as KubeObject[]
}

/** Applies CRDs, and waits until they are served. Their owners' conversion webhooks do not run here, and so are left out. */
export async function installManifests(client: Client, manifests: readonly object[]): Promise<void> {
  const crds = manifests as KubeObject[]
  const api = client.resource('apiextensions.k8s.io/v1/customresourcedefinitions')
  for (const { apiVersion, kind, metadata, spec } of crds) {
    const { name, labels, annotations } = metadata
    const crd = {
      apiVersion,
      kind,
      metadata: { name, labels, annotations },
      spec: { ...(spec as object), conversion: undefined },
    }
    await api.apply(crd, { fieldManager: 'keelson', force: true })
  }
  for (const { metadata, spec } of crds) {
    const signal = AbortSignal.timeout(30_000)
    await api.waitFor(metadata.name, 'Established', { signal })
    const selector = { group: valueAt(spec, 'group') as string, plural: valueAt(spec, 'names.plural') as string }
    while ((await client.discovery.search(selector)).length === 0) await sleep(systemClock, 50, signal)
  }
}
