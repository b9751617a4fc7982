import { grantsFor, internalsOf, needsOf, resolveKinds } from '@keelson/operator'
import { foreignResource } from '@keelson/schema'
import { ConfigMap, Node } from '@keelson/schema/internal'
import { createOperator } from 'keelson'
import { expect, test } from 'vitest'

const Disk = foreignResource({ group: 'example.com', version: 'v1', kind: 'Disk' })
const noCluster = () => Promise.reject(new Error('No cluster.'))
const idle = () => {}

/** As `{ '<namespace> <resource>': '<verbs>' }`. */
async function rightsOf(options, register) {
  const operator = createOperator({ name: 'a.example.com', ...options })
  register(operator.on, operator)
  const { registry, settings } = internalsOf(operator)
  const served = options.namespaces?.includes('team-*') ? undefined : options.namespaces
  const grants = await grantsFor(needsOf({ registry, settings: settings(), namespace: 'ops' }), served, (ref) =>
    resolveKinds(ref, !served, noCluster),
  )
  const groups = Map.groupBy(grants, ({ namespace = '*', resource, names = [] }) =>
    [namespace, resource, ...names].join(' '),
  )
  return Object.fromEntries([...groups].map(([key, same]) => [key, same.map(({ verb }) => verb).join(' ')]))
}

test('an operator that only watches gets nothing to write with', async () => {
  expect(await rightsOf({}, (_, operator) => operator.index('pods', 'all', idle))).toEqual({ '* pods': 'list watch' })
})

test('an operator for one namespace gets no cluster-wide right but on cluster-scoped kinds', async () => {
  const options = { namespaces: ['shop'], permissions: [{ resource: 'v1/secrets', verbs: ['get'], names: ['token'] }] }
  expect(
    await rightsOf(options, (on) =>
      on.generate(Disk, { id: 'parts', kinds: [ConfigMap], watches: [{ resource: Node, map: idle }] }, idle),
    ),
  ).toEqual({
    'shop disks': 'list watch get patch',
    'shop disks/status': 'patch',
    'shop disks/finalizers': 'update',
    'shop events': 'create patch',
    'shop configmaps': 'get list watch create patch delete',
    'shop secrets token': 'get',
    '* nodes': 'list watch',
    'ops leases': 'get list create patch delete',
  })
})

test('patterns need the namespaces, and a standalone operator without Events needs neither those nor Leases', async () => {
  expect(
    await rightsOf({ namespaces: ['team-*'], standalone: true, events: false }, (on) =>
      on.create('v1/secrets', 'make', idle),
    ),
  ).toEqual({
    '* secrets': 'list watch get patch',
    '* namespaces': 'list watch',
  })
})

test('a kind that only a cluster knows is not guessed at', async () => {
  await expect(rightsOf({}, (on) => on.create('widget', 'make', idle))).rejects.toThrow(
    "Only a cluster can tell what 'widget' is",
  )
})
