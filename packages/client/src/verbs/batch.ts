import {
  type BatchOptions,
  type BatchResult,
  checkChoice,
  type Client,
  ConfigError,
  type Manifest,
} from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { checkCall } from './requests.ts'

export async function batch(
  client: Pick<Client, 'resource'>,
  verb: keyof BatchOptions,
  objects: readonly Manifest[] | { readonly items: readonly Manifest[] },
  options: { readonly signal?: AbortSignal } = {},
): Promise<BatchResult[]> {
  checkChoice(verb, ['get', 'create', 'replace', 'patch', 'apply', 'delete'], 'The verb of a batch')
  checkCall(verb, options)
  const manifests: unknown = Array.isArray(objects) ? objects : (objects as { items?: unknown } | undefined)?.items
  if (!Array.isArray(manifests)) throw new ConfigError('A batch takes an array of objects, or a List with items.')

  async function one(manifest: Manifest): Promise<KubeObject | undefined> {
    const { apiVersion, kind } = manifest
    if (!apiVersion || !kind) throw new ConfigError('Each object of a batch needs an apiVersion and a kind.')
    const resource = client.resource({ apiVersion, kind })
    return verb === 'patch' ? resource.patch(manifest, manifest, options) : resource[verb](manifest, options)
  }

  const results: BatchResult[] = []
  for (const manifest of manifests as Manifest[]) {
    options.signal?.throwIfAborted()
    try {
      results.push({ ok: true, manifest, object: await one(manifest) })
    } catch (error) {
      results.push({ ok: false, manifest, error: error as Error })
    }
  }
  return results
}
