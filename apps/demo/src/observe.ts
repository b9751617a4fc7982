// Reads one tenant's objects from the API server, and compares them with what a step of the demo expects.

import { createHash } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { type Client, KeelsonError } from 'keelson'
import { Tenant } from 'tenant-operator/tenant'

type Topic = 'tenant' | 'namespace' | 'quota' | 'bindings' | 'credential'
type Observation = Record<Topic, string>

export const NONE = 'none'
const PATIENCE_MS = 25_000

interface Quota {
  spec: { hard: Record<string, string> }
}

interface Binding {
  roleRef: { name: string }
  subjects: { name: string }[]
}

async function observe(client: Client, name: string): Promise<Observation> {
  const namespace = `tenant-${name}`
  const [tenant, space, quota, bindings, secret] = await Promise.all([
    client.resource(Tenant).find(name),
    client.resource('v1/namespaces').find(namespace),
    client.resource<Quota>('v1/resourcequotas').find('tenant', { namespace }),
    client.resource<Binding>('rolebindings').list({ namespace }),
    client.resource<{ data: { password: string } }>('v1/secrets').find('tenant-credential', { namespace }),
  ])
  const limits = Object.entries(quota?.spec.hard ?? {}).map(([key, value]) => `${key}=${value}`)
  const roles = bindings.items.map(
    ({ roleRef, subjects }) => `${roleRef.name}: ${subjects.map((subject) => subject.name).join(', ')}`,
  )
  return {
    tenant: tenant
      ? `status.namespace=${tenant.status?.namespace ?? NONE} finalizers=${tenant.metadata.finalizers?.join() ?? NONE}`
      : NONE,
    namespace: space ? `${namespace} ${space.metadata.deletionTimestamp ? 'Terminating' : 'Active'}` : NONE,
    quota: limits.join(' ') || NONE,
    bindings: roles.join('; ') || NONE,
    credential: secret
      ? `password with SHA-256 ${createHash('sha256').update(secret.data.password).digest('hex').slice(0, 12)}`
      : NONE,
  }
}

/** Waits until the API server has the expected state, and prints that state. Throws if the wait times out. */
export async function expectOnServer(
  client: Client,
  name: string,
  expected: Partial<Record<Topic, string | RegExp>>,
): Promise<Observation> {
  const deadline = Date.now() + PATIENCE_MS
  for (;;) {
    const seen = await observe(client, name)
    const rows = Object.entries(seen).map(([topic, value]) => {
      const wanted = expected[topic as Topic] ?? value
      const isRight = typeof wanted === 'string' ? wanted === value : wanted.test(value)
      return {
        isRight,
        text: `   server   | ${topic.padEnd(10)} ${value}${isRight ? '' : `   <-- expected: ${String(wanted)}`}`,
      }
    })
    const isRight = rows.every((row) => row.isRight)
    if (isRight || Date.now() > deadline) {
      for (const { text } of rows) console.log(text)
      if (isRight) return seen
      throw new KeelsonError('The server does not hold what this step expects.')
    }
    await setTimeout(100)
  }
}
