import { createOperator } from 'keelson'
import { z } from 'zod'
import { applyMembers, applyQuota, createCredential, QUOTA_LABELS, revokeAccess } from './contents.ts'
import { claimNamespace, findNamespace, requireNamespace } from './namespace.ts'
import { Tenant } from './tenant.ts'

const operator = createOperator({ name: 'tenants.example.com' })

// Each step is stored when it succeeds, so a retry or a restart goes on where the last attempt stopped.
operator.on.create(Tenant, 'provision', async ({ client, name, spec, step, patch }) => {
  const namespace = await step('namespace', () => claimNamespace(client, name))
  await step('quota', () => applyQuota(client, namespace, spec.quota))
  const credential = await step('credential', () => createCredential(client, namespace, name))
  // Last, so that nobody gets in before the quota is there.
  await step('members', () => applyMembers(client, namespace, spec.members))
  patch.merge({ status: { namespace, credential } })
})

// These also run for an edit made during creation, or while the operator was down.
// Each begins with a step. Once that is stored, even an edit back to the old value calls the handler again,
// which undoes a change that was half applied.
operator.on.update(Tenant, { id: 'quota', field: 'spec.quota' }, async ({ client, name, spec, diff, step, logger }) => {
  const namespace = await step('namespace', () => requireNamespace(client, name))
  await applyQuota(client, namespace, spec.quota)
  for (const { path, before, after } of diff) logger.info(`Changed the ${path.join('.')} quota.`, { before, after })
})

operator.on.update(Tenant, { id: 'members', field: 'spec.members' }, async ({ client, name, spec, step }) => {
  const namespace = await step('namespace', () => requireNamespace(client, name))
  await applyMembers(client, namespace, spec.members)
})

// One watch keeps every tenant's usage at hand, so the timer reads nothing from the server.
// It paces the writes, too: usage can change with every Pod, and the status is written at most once a minute.
const Usage = z.record(z.string(), z.string()).optional()
const usage = operator.index(
  'v1/resourcequotas',
  { id: 'usage', labels: QUOTA_LABELS },
  ({ namespace = '', status }) => ({
    [namespace]: Usage.parse(status.used),
  }),
)

operator.on.timer(Tenant, { id: 'usage', interval: '1m', jitter: '2s' }, ({ status, patch }) => {
  const [used = null] = usage.get(status.namespace ?? '')
  patch.merge({ status: { used } })
})

// Creation may have stopped anywhere, so this goes by what exists rather than by the status.
operator.on.delete(Tenant, 'teardown', async ({ client, name }) => {
  const namespace = await findNamespace(client, name)
  if (!namespace) return
  // Emptying a namespace takes a while, and access should end now.
  await revokeAccess(client, namespace.metadata.name)
  const preconditions = { uid: namespace.metadata.uid }
  await client.resource('v1/namespaces').delete(namespace, { preconditions, ignoreNotFound: true })
})

export default operator
