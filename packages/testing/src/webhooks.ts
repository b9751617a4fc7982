import { randomUUID } from 'node:crypto'
import { type Client, messageOf, sleep, systemClock } from '@keelson/contracts'

/**
 * The API server takes up a webhook configuration a moment after it is stored, and does not say when. It takes them up in order,
 * so this stores one more of each kind, which leads to no port, and waits until that has an effect.
 */
export async function untilWebhooksApply(client: Client): Promise<void> {
  const signal = AbortSignal.timeout(30_000)
  for (const kind of ['validating', 'mutating']) {
    const name = `keelson-test-${randomUUID()}`
    const labels = { [name]: 'yes' }
    const api = client.resource(`admissionregistration.k8s.io/v1/${kind}webhookconfigurations`)
    const entry = {
      name: `${name}.example.com`,
      clientConfig: { url: 'https://127.0.0.1:0' },
      rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['namespaces'], operations: ['CREATE'] }],
      objectSelector: { matchLabels: labels },
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
    }
    await api.create({ metadata: { name }, webhooks: [entry] })
    try {
      const isMet = (): Promise<boolean> =>
        client
          .resource('v1/namespaces')
          .create({ metadata: { name, labels } }, { dryRun: true })
          .then(
            () => false,
            (error: unknown) => messageOf(error).includes(entry.name),
          )
      while (!(await isMet())) await sleep(systemClock, 10, signal)
    } finally {
      await api.delete(name)
    }
  }
}
