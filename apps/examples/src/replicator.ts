// Copies one Secret into every namespace that a selector matches.
// Whoever may create a SecretShare can read any Secret this way, so grant that to administrators only.

import { child, copyOf, createOperator, defineResource, matchesLabels } from 'keelson'
import { z } from 'zod'

export const SecretShare = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'SecretShare',
  scope: 'Cluster',
  spec: z.object({
    source: z.object({ namespace: z.string(), name: z.string() }),
    namespaceLabels: z.record(z.string(), z.string()),
    keepCopies: z.boolean().default(false),
  }),
  status: z.object({ copies: z.number().int() }),
})

const operator = createOperator({ name: 'shares.example.com' })

const shares = operator.index(SecretShare, 'shares', ({ name, spec }) => ({
  [name]: { name, labels: spec.namespaceLabels },
}))

operator.on.generate(
  SecretShare,
  {
    id: 'copies',
    condition: 'Ready',
    // No copy takes another's place, so a clash in one namespace must not keep the Secret in another.
    prune: 'always',
    watches: [
      { resource: 'v1/secrets', metadataOnly: true, references: ({ spec }) => spec.source },
      {
        resource: 'v1/namespaces',
        metadataOnly: true,
        map: ({ metadata }) => shares.values().filter(({ labels }) => matchesLabels(labels, metadata.labels)),
      },
    ],
  },
  async ({ spec, cache, client, children }) => {
    const source = await client.resource('v1/secrets').find({ metadata: spec.source })
    // Not an empty list: a source that is missing for a moment must not take its copies with it.
    if (!source) return undefined

    const policy = spec.keepCopies ? { keep: true } : { replace: true }
    const copies = cache
      .list('v1/namespaces', { labelSelector: spec.namespaceLabels })
      .filter(({ metadata }) => !metadata.deletionTimestamp && metadata.name !== spec.source.namespace)
      .map(({ metadata }) => child(copyOf(source, { namespace: metadata.name }), policy))
    return { children: copies, status: { copies: children.length } }
  },
)

export default operator
