import { AdmissionError, createOperator } from 'keelson'
import { ClusterRole, Namespace, ResourceQuota, RoleBinding, Secret } from 'keelson/kinds'
import { contentsOf, CREDENTIAL, LABELS, namespaceOf } from './contents.ts'
import { ROLES, Tenant } from './tenant.ts'

const operator = createOperator({
  name: 'tenants.example.com',
  webhooks: { managed: true },
  // `keelson manifests` cannot derive this permission from the handlers' options.
  permissions: [{ resource: ClusterRole, verbs: ['bind'], names: ROLES }],
})

// A Tenant without members gets its creator as admin. A schema default cannot do this, as it does not know the user.
operator.on.mutate(Tenant, { id: 'founder', operations: ['CREATE'] }, ({ spec, userInfo, patch }) => {
  if (!spec.members?.length)
    patch.merge({ spec: { members: [{ kind: 'User', name: userInfo.username, role: 'admin' }] } })
})

// `namespaceOf` throws if the name is not usable for a namespace, and that error denies the request.
operator.on.validate(Tenant, { id: 'name', operations: ['CREATE'] }, ({ name }) => namespaceOf(name))

// A duplicate member is harmless, so this check uses `failurePolicy: 'ignore'`. Members can then still be removed while
// the operator is down.
operator.on.validate(Tenant, { id: 'members', field: 'spec.members', failurePolicy: 'ignore' }, ({ spec }) => {
  const names = spec.members.map(({ kind, name }) => `${kind} '${name}'`)
  const twice = names.find((name, index) => names.indexOf(name) < index)
  if (twice) throw new AdmissionError(`The ${twice} is listed twice. Give each member one role.`, { code: 422 })
})

// `prune: 'always'` lets a member be removed even while the RoleBinding for another member cannot be created.
operator.on.generate(
  Tenant,
  { id: 'provision', kinds: [Namespace, ResourceQuota, RoleBinding, Secret], prune: 'always', childStatus: false },
  ({ name, spec }) => ({
    children: contentsOf(name, spec),
    status: { namespace: namespaceOf(name), credential: CREDENTIAL },
  }),
)

// An update handler receives a diff, which includes the changes that were made while the operator was down.
operator.on.update(Tenant, { id: 'audit', field: 'spec.quota' }, ({ diff, events, logger }) => {
  for (const { path, before, after } of diff) {
    const message = `The ${path.join('.')} quota went from ${JSON.stringify(before)} to ${JSON.stringify(after)}.`
    logger.info(message)
    events.normal('QuotaChanged', message)
  }
})

// The index keeps every tenant's usage in memory, so the timer reads nothing from the API server. The timer limits the
// writes: usage can change with every Pod, but the status is written at most once a minute.
const usage = operator.index(ResourceQuota, { id: 'usage', labels: LABELS }, ({ namespace, status }) => ({
  [namespace]: status.used,
}))

operator.on.timer(Tenant, { id: 'usage', interval: '1m', jitter: '2s' }, ({ status, patch }) => {
  const [used = null] = usage.get(status.namespace ?? '')
  patch.merge({ status: { used } })
})

export default operator
