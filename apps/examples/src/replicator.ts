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

// The operator can read every Secret, so it must refuse to copy a Secret that the requesting user may not read.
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
    // The copies do not replace each other. A name conflict in one namespace must not delay pruning in another.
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
    // Return undefined, because an empty list would delete every copy while the source is briefly missing.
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
