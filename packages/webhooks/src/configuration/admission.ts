// Keeps the operator's ValidatingWebhookConfiguration or MutatingWebhookConfiguration up to date.

import { type ApiResource, type Client, ConfigError, describeResource } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { KubeObject } from '@keelson/patch'
import { type AdmissionHandler, chooseKinds } from '@keelson/registry'
import { clientConfigOf, type Entry, entryOf, namesOf, type NamespaceScope } from './entries.ts'
import type { Registration } from './registration.ts'
import { createWriteTracker, type FightReporting } from './write-tracker.ts'

interface Content {
  readonly webhooks: Entry[]
  /** `owner` and `temporary` come from the configuration's annotations. Both are undefined if it has no webhooks. */
  readonly owner?: string
  readonly temporary?: string
}

const PLURALS = { validate: 'validatingwebhookconfigurations', mutate: 'mutatingwebhookconfigurations' }
const KINDS = { validate: 'ValidatingWebhookConfiguration', mutate: 'MutatingWebhookConfiguration' }
const NOTHING: Content = { webhooks: [] }

export function admissionRegistration(
  kind: AdmissionHandler['kind'],
  handlers: readonly AdmissionHandler[],
  {
    name,
    operator,
    namespaceScope,
  }: { readonly name: string; readonly operator: string; readonly namespaceScope: NamespaceScope },
  reporting: FightReporting,
): Registration {
  const ref = `admissionregistration.k8s.io/v1/${PLURALS[kind]}`
  const [ownerKey, temporaryKey] = [`${operator}/installation`, `${operator}/temporary`]
  const names = namesOf(handlers, operator)
  const writes = createWriteTracker<Content>(
    reporting,
    { apiVersion: 'admissionregistration.k8s.io/v1', kind: KINDS[kind], metadata: { name } },
    [],
  )
  let hasWritten = false

  function contentOf(live: KubeObject | undefined): Content {
    const { [ownerKey]: owner, [temporaryKey]: temporary } = live?.metadata.annotations ?? {}
    const webhooks = (live?.webhooks ?? []) as Entry[]
    return webhooks.length > 0 ? { webhooks, owner, temporary } : NOTHING
  }

  async function write(
    client: Client,
    live: KubeObject | undefined,
    { webhooks, owner, temporary }: Content,
  ): Promise<Content> {
    const api = client.resource(ref)
    const { resourceVersion } = live?.metadata ?? {}
    hasWritten = true
    // A configuration that came from the installation manifests, as its label shows, is emptied rather than deleted. We
    // may lack the right to create it again.
    const isInstalled = handlers.length > 0 && live?.metadata.labels?.['app.kubernetes.io/name'] !== undefined
    if (live && webhooks.length === 0 && !isInstalled)
      return api.delete(live, { preconditions: { resourceVersion } }).then(() => NOTHING)
    const annotations = { ...(owner && { [ownerKey]: owner }), ...(temporary && { [temporaryKey]: temporary }) }
    if (!live) return contentOf(await api.create({ metadata: { name, annotations }, webhooks }))
    return contentOf(
      await api.patch(live, {
        metadata: { resourceVersion, annotations: { [temporaryKey]: null, ...annotations } },
        webhooks,
      }),
    )
  }

  return {
    async update(client, target): Promise<boolean> {
      const live = await client.resource(ref).find(name)
      const found = contentOf(live)
      // A configuration that another temporary run has left behind is taken over, but only once. If the other owner
      // appears again, that run is still alive.
      if (found !== NOTHING && found.owner !== target.owner && (hasWritten || !found.temporary)) {
        if (handlers.length === 0) return false
        const whose = found.owner ? `that of the installation in namespace '${found.owner}'` : "someone else's"
        throw new ConfigError(
          `The ${live?.kind} '${name}' is ${whose}. Delete it, or name another with webhooks.managed.`,
        )
      }
      if (handlers.some(({ many }) => many)) await client.discovery.refresh()
      const failures: unknown[] = []
      const webhooks: Entry[] = []
      for (const [index, handler] of handlers.entries()) {
        const own = names[index] as string
        const old = found.webhooks.find((entry) => entry.name === own)
        const resources = await resourcesOf(client, handler).catch((error: unknown) => void failures.push(error))
        // If discovery fails for a kind, keep its old entry, so that the kind does not go unreviewed.
        const entry = resources ? entryOf(handler, resources, namespaceScope) : old
        if (entry && resources?.length !== 0)
          webhooks.push({ ...entry, name: own, clientConfig: clientConfigOf(target, handler.path, old?.clientConfig) })
      }
      const wanted =
        webhooks.length > 0
          ? { webhooks, owner: target.owner, temporary: target.isTemporary ? 'true' : undefined }
          : NOTHING
      const isStale = writes.needsWrite(live, found, wanted)
      if (isStale) writes.record(found.temporary ? NOTHING : found, wanted, await write(client, live, wanted))
      // A killed run on the same port has left exactly what we would have written. Treat that as our own write.
      else if (found.temporary && isEqual(found, wanted)) writes.record(NOTHING, wanted, found)
      if (failures.length > 0) throw failures[0]
      return isStale
    },
    async undo(client): Promise<boolean> {
      const live = await client.resource(ref).find(name)
      const old = writes.toRestore(contentOf(live))
      if (!old || (!live && old.part === NOTHING)) return false
      await write(client, live, old.part)
      return true
    },
  }
}

async function resourcesOf({ discovery }: Client, handler: AdmissionHandler): Promise<ApiResource[]> {
  if (!handler.many) return [await discovery.find(handler.selector)]
  const all = chooseKinds(handler, await discovery.search({}, { allVersions: true }), false)
  return all.toSorted((left, right) => (describeResource(left) < describeResource(right) ? -1 : 1))
}
