// Copies one Secret into every namespace that a selector matches.

import { AdmissionError, child, copyOf, createOperator, defineResource, matchesLabels } from 'keelson'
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

const operator = createOperator({ name: 'shares.example.com', webhooks: { managed: true } })

// The operator can read every Secret, and must not do so for someone who cannot.
operator.on.validate(SecretShare, { id: 'may-read', field: 'spec' }, async ({ spec: { source }, userInfo, client }) => {
  const { username: user, ...identity } = userInfo
  const spec = { ...identity, user, resourceAttributes: { ...source, resource: 'secrets', verb: 'get' } }
  const { status } = await client
    .resource<{ spec: object; status?: { allowed: boolean } }>('authorization.k8s.io/v1/subjectaccessreviews')
    .create({ spec })
  if (!status?.allowed) throw new AdmissionError(`You may not read the Secret ${source.namespace}/${source.name}.`)
})

const shares = operator.index(SecretShare, 'shares', ({ name, spec }) => ({
  [name]: { name, labels: spec.namespaceLabels },
}))

operator.on.generate(
  SecretShare,
  {
    id: 'copies',
    condition: 'Ready',
    kinds: ['v1/secrets'],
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
