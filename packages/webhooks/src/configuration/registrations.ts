// The objects through which the API server knows of the webhooks, and how each is brought up to date and put back.

import { type ApiResource, type Client, ConfigError, describeResource, DiscoveryError } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { JsonObject, KubeObject } from '@keelson/patch'
import { type AdmissionHandler, chooseKinds, type Conversion } from '@keelson/registry'
import { clientConfigOf, type Entry, entryOf, namesOf, type Reach, type Target } from './entries.ts'

export interface Registration {
  /** Writes only what differs. Gives whether it has. */
  update(client: Client, target: Target): Promise<boolean>
  /** Puts back what was there before, unless someone else has written since. Gives whether it has written. */
  undo(client: Client): Promise<boolean>
}

const OURS = { 'app.kubernetes.io/managed-by': 'keelson' }
const PLURALS = { validate: 'validatingwebhookconfigurations', mutate: 'mutatingwebhookconfigurations' }

/** Remembers one part of an object: how we found it, what we sent, and what the server made of that. */
function createMemory<Part>(): {
  isCurrent(live: Part, wanted: Part): boolean
  note(found: Part, sent: Part, stored: Part): void
  toRestore(live: Part): { readonly part: Part } | undefined
} {
  let last: { found: Part; sent: Part; stored: Part } | undefined
  const isOurs = (live: Part): boolean => last !== undefined && isEqual(live, last.stored)
  return {
    // Admission may add to what we send, and sending it again would never end.
    isCurrent: (live, wanted) => isEqual(live, wanted) || (isOurs(live) && isEqual(wanted, last?.sent)),
    note: (found, sent, stored) => void (last = { found: last ? last.found : found, sent, stored }),
    toRestore: (live) => (last && isOurs(live) ? { part: last.found } : undefined),
  }
}

const guard = ({ metadata: { resourceVersion } }: KubeObject): JsonObject => ({ resourceVersion })

export function admissionRegistration(
  kind: AdmissionHandler['kind'],
  handlers: readonly AdmissionHandler[],
  { name, operator, reach }: { readonly name: string; readonly operator: string; readonly reach: Reach },
): Registration {
  const ref = `admissionregistration.k8s.io/v1/${PLURALS[kind]}`
  const names = namesOf(handlers, operator)
  const memory = createMemory<Entry[]>()
  const entriesIn = (live: KubeObject | undefined): Entry[] => (live?.webhooks ?? []) as Entry[]

  async function write(
    client: Client,
    live: KubeObject | undefined,
    webhooks: Entry[],
  ): Promise<KubeObject | undefined> {
    const api = client.resource(ref)
    if (!live) return api.create({ metadata: { name, labels: OURS }, webhooks })
    if (webhooks.length > 0) return api.patch(live, { metadata: { ...guard(live), labels: OURS }, webhooks })
    await api.delete(live, { preconditions: guard(live) })
    return undefined
  }

  return {
    async update(client, target): Promise<boolean> {
      const live = await client.resource(ref).find(name)
      const found = entriesIn(live)
      if (found.length > 0 && live?.metadata.labels?.['app.kubernetes.io/managed-by'] !== 'keelson') {
        if (handlers.length === 0) return false
        throw new ConfigError(
          `The ${live?.kind} '${name}' is someone else's. Delete it, or name another with webhooks.managed.`,
        )
      }
      if (handlers.some(({ many }) => many)) await client.discovery.refresh()
      const failures: unknown[] = []
      const wanted: Entry[] = []
      for (const [index, handler] of handlers.entries()) {
        const own = names[index] as string
        const old = found.find((entry) => entry.name === own)
        const resources = await resourcesOf(client, handler).catch((error: unknown) => void failures.push(error))
        // A kind that discovery cannot show just now must not go unreviewed.
        const entry = resources ? entryOf(handler, resources, reach) : old
        if (entry && resources?.length !== 0)
          wanted.push({ ...entry, name: own, clientConfig: clientConfigOf(target, handler.path, old?.clientConfig) })
      }
      const isStale = !memory.isCurrent(found, wanted)
      if (isStale) memory.note(found, wanted, entriesIn(await write(client, live, wanted)))
      if (failures.length > 0) throw failures[0]
      return isStale
    },
    async undo(client): Promise<boolean> {
      const live = await client.resource(ref).find(name)
      const old = memory.toRestore(entriesIn(live))
      // Entries that name a URL are those of an earlier run like this one, which was killed.
      const part = old?.part.filter(({ clientConfig }) => clientConfig.service)
      if (!part || (!live && part.length === 0)) return false
      await write(client, live, part)
      return true
    },
  }
}

async function resourcesOf({ discovery }: Client, handler: AdmissionHandler): Promise<ApiResource[]> {
  if (!handler.many) return [await discovery.find(handler.selector)]
  const all = chooseKinds(handler, await discovery.search({}, { allVersions: true }), false)
  return all.toSorted((left, right) => (describeResource(left) < describeResource(right) ? -1 : 1))
}

export function conversionRegistration({ hub, path }: Conversion): Registration {
  const name = describeResource(hub)
  const ref = 'apiextensions.k8s.io/v1/customresourcedefinitions'
  type Stanza = { strategy: string; webhook?: { clientConfig?: JsonObject; conversionReviewVersions: string[] } }
  const memory = createMemory<Stanza>()
  const stanzaIn = (crd: KubeObject): Stanza => (crd.spec as { conversion: Stanza }).conversion
  // A merge patch would leave a `url` beside a `service`.
  const write = (client: Client, crd: KubeObject, value: Stanza): Promise<KubeObject> =>
    client.resource(ref).patch(crd, [
      { op: 'replace', path: '/metadata/resourceVersion', value: crd.metadata.resourceVersion },
      { op: 'add', path: '/spec/conversion', value },
    ])

  return {
    async update(client, target): Promise<boolean> {
      const crd = await client.resource(ref).find(name)
      if (!crd)
        throw new DiscoveryError(
          'unknown',
          `The cluster has no CustomResourceDefinition ${name} to convert. Install it.`,
        )
      const found = stanzaIn(crd)
      const clientConfig = clientConfigOf(target, path, found.webhook?.clientConfig)
      const wanted = { strategy: 'Webhook', webhook: { clientConfig, conversionReviewVersions: ['v1'] } }
      if (memory.isCurrent(found, wanted)) return false
      memory.note(found, wanted, stanzaIn(await write(client, crd, wanted)))
      return true
    },
    async undo(client): Promise<boolean> {
      const crd = await client.resource(ref).find(name)
      const old = crd && memory.toRestore(stanzaIn(crd))
      if (old) await write(client, crd, old.part)
      return old !== undefined
    },
  }
}
