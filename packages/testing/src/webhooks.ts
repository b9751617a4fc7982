import { randomUUID } from 'node:crypto'
import { type Client, messageOf, sleep, systemClock } from '@keelson/contracts'

/**
 * Waits until the API server uses the webhook configurations that have been stored so far.
 *
 * The API server loads a configuration a moment after storing it, and does not report when. But it loads them in order.
 * So this function stores one more configuration of each kind, whose webhook is unreachable, and waits until that
 * webhook makes a dry run fail.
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
      const isInEffect = (): Promise<boolean> =>
        client
          .resource('v1/namespaces')
          .create({ metadata: { name, labels } }, { dryRun: true })
          .then(
            () => false,
            (error: unknown) => messageOf(error).includes(entry.name),
          )
      while (!(await isInEffect())) await sleep(systemClock, 10, signal)
    } finally {
      await api.delete(name)
    }
  }
}
