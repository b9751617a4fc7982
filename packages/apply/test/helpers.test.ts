import { expect, test } from 'vitest'
import { conflictWith } from '../src/claims.ts'
import { child, childName, contentDigest, copyOf, readinessOf } from '../src/index.ts'
import { inventoryOf } from '../src/inventory.ts'

const rolled = { observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2, readyReplicas: 2 }
const is = (type, status, rest) => ({ conditions: [{ type, status, ...rest }] })

test.each([
  ['apps/v1/Deployment', rolled, 'Ready'],
  ['apps/v1/Deployment', { ...rolled, observedGeneration: 1 }, 'Progressing'],
  ['apps/v1/Deployment', { ...rolled, replicas: 3 }, 'Progressing'],
  ['apps/v1/Deployment', { ...rolled, updatedReplicas: 1 }, 'Progressing'],
  ['apps/v1/Deployment', { ...rolled, availableReplicas: undefined }, 'Progressing'],
  [
    'apps/v1/Deployment',
    { ...rolled, ...is('Progressing', 'False', { reason: 'ProgressDeadlineExceeded' }) },
    'Failed',
  ],
  [
    'apps/v1/Deployment',
    { observedGeneration: 1, ...is('Progressing', 'False', { reason: 'ProgressDeadlineExceeded' }) },
    'Progressing',
  ],
  ['apps/v1/StatefulSet', rolled, 'Ready'],
  ['apps/v1/StatefulSet', { ...rolled, updatedReplicas: 1 }, 'Progressing'],
  ['apps/v1/DaemonSet', {}, 'Progressing'],
  [
    'apps/v1/DaemonSet',
    { observedGeneration: 2, desiredNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: 1 },
    'Ready',
  ],
  ['batch/v1/Job', is('Complete', 'True'), 'Ready'],
  ['batch/v1/Job', is('Failed', 'True'), 'Failed'],
  ['batch/v1/Job', { active: 1 }, 'Progressing'],
  ['v1/Pod', is('Ready', 'False'), 'Progressing'],
  ['v1/PersistentVolumeClaim', { phase: 'Bound' }, 'Ready'],
  ['v1/ConfigMap', undefined, 'Ready'],
  ['networking.k8s.io/v1/Ingress', { loadBalancer: {} }, 'Progressing'],
  ['gateway.networking.k8s.io/v1/Gateway', is('Accepted', 'True'), 'Progressing'],
  ['gateway.networking.k8s.io/v1/Gateway', is('Programmed', 'True', { observedGeneration: 2 }), 'Ready'],
  ['gateway.networking.k8s.io/v1/GatewayClass', is('Accepted', 'Unknown'), 'Progressing'],
  ['gateway.networking.k8s.io/v1beta1/ReferenceGrant', undefined, 'Ready'],
  ['gateway.networking.k8s.io/v1/BackendTLSPolicy', undefined, 'Progressing'],
  ['gateway.networking.k8s.io/v1/BackendTLSPolicy', { ancestors: [is('Accepted', 'True')] }, 'Ready'],
  ['snapshot.storage.k8s.io/v1/VolumeSnapshot', { readyToUse: false }, 'Progressing'],
  ['snapshot.storage.k8s.io/v1/VolumeSnapshot', { readyToUse: true }, 'Ready'],
  ['snapshot.storage.k8s.io/v1/VolumeSnapshotClass', undefined, 'Ready'],
  ['new.k8s.io/v1/Thing', is('Accepted', 'False'), 'Progressing'],
  ['monitoring.coreos.com/v1/ServiceMonitor', undefined, 'Ready'],
  ['monitoring.coreos.com/v1/Prometheus', is('Available', 'Degraded'), 'Progressing'],
  ['cert-manager.io/v1/Certificate', undefined, 'Progressing'],
  ['x.io/v1/Widget', undefined, 'Progressing'],
  ['x.io/v1/Widget', is('Ready', 'True', { observedGeneration: 1 }), 'Progressing'],
  ['x.io/v1/Widget', is('Ready', 'True', { observedGeneration: 2 }), 'Ready'],
])('a %s of generation 2 with the status %j is %s', (type, status, reason) => {
  const [, apiVersion, kind] = /(.*)\/(.*)/.exec(type)
  const readiness = readinessOf({
    apiVersion,
    kind,
    metadata: { name: 'x', generation: 2 },
    spec: { replicas: 2 },
    status,
  })
  expect(readiness).toMatchObject({ reason, ready: reason === 'Ready' })
})

test('an inventory collapses to the whole cluster beyond 20 namespaces, and has one entry for all versions of a kind', () => {
  const places = (count) =>
    Array.from({ length: count }, (_, index) => ({ apiVersion: `x.io/v${index}`, kind: 'A', namespace: `n${index}` }))
  expect(inventoryOf(places(20), false).kinds[0].namespaces).toHaveLength(20)
  expect(inventoryOf(places(21), true)).toEqual({ kinds: [{ apiVersion: 'x.io/v20', kind: 'A' }], unowned: true })
})

test('long names stay within the limit and distinct', () => {
  const names = ['a', 'b'].map((end) => childName(`${'x'.repeat(45)}.${'y'.repeat(100)}${end}`, 'migrate'))
  expect([childName('shop', 'migrate'), names[0] === names[1]]).toEqual(['shop-migrate', false])
  expect(names[0]).toMatch(/^x{45}-[\da-f]{8}-migrate$/)
})

test("a copy has the source's content, and none of its metadata or status", () => {
  const source = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 's', uid: 'u', annotations: { a: 'b' } },
    data: { a: 'b' },
    status: {},
  }
  expect(copyOf(source, { namespace: 'n' })).toEqual({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 's', namespace: 'n' },
    data: { a: 'b' },
  })
})

test('a content digest follows the content and the key, and not the order of members', () => {
  const digests = [
    contentDigest({ a: 1, b: 2 }),
    contentDigest({ b: 2, a: 1 }),
    contentDigest({ a: 1 }),
    contentDigest({ a: 1 }, 'key'),
  ]
  expect(digests.map((digest) => digests.indexOf(digest))).toEqual([0, 0, 2, 3])
})

test.each([
  [{ kep: true }, "Did you mean 'keep'?"],
  [{ keep: 'false' }, 'true or false'],
  [{ keep: true, replace: true }, 'Choose one'],
  [{ once: true, replace: true }, 'Remove one'],
  [{ createOnly: [{ name: 'main' }] }, 'or a list like'],
])('the policy %j is refused', (policy, message) => expect(() => child({}, policy)).toThrow(message))

const accepted = is('Accepted', 'True', { observedGeneration: 2 })

test.each([
  [undefined, '0 of 2 parents'],
  [[accepted], '1 of 2 parents'],
  [[accepted, is('Accepted', 'False', { message: 'No such listener' })], 'No such listener'],
  [[accepted, is('Accepted', 'True', { observedGeneration: 1 })], 'latest change'],
  [[accepted, { conditions: [...accepted.conditions, { type: 'ResolvedRefs', status: 'False' }] }], 'not ResolvedRefs'],
  [[accepted, accepted], ''],
])('a route is ready only when all of its Gateways have accepted it: %j', (parents, why) => {
  const route = {
    apiVersion: 'gateway.networking.k8s.io/v1',
    kind: 'HTTPRoute',
    metadata: { name: 'r', generation: 2 },
  }
  const { ready, message } = readinessOf({ ...route, spec: { parentRefs: [{}, {}] }, status: { parents } })
  expect([ready, message]).toEqual([why === '', expect.stringContaining(why)])
})

test('a child that an earlier owner of the same name controls is told from a clash of names', () => {
  const set = {
    name: 'keelson',
    parent: 'new',
    provenMarks: new WeakMap(),
    owner: { kind: 'Widget', metadata: { name: 'w', uid: 'new' } },
  }
  const objectionUnder = (name) =>
    conflictWith(set, { metadata: { ownerReferences: [{ kind: 'Widget', name, uid: 'old', controller: true }] } }, true)
  expect(objectionUnder('w')).toContain('left from an earlier Widget')
  expect(objectionUnder('other')).toContain('Use another name')
})
