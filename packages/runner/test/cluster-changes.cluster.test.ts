// The cluster changes while the operator runs.

import { crdFor, installCrd, uniqueName, WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { conditionOf, rig, stateOf } from './rig.ts'

test('handlers that name no version follow their kind when its version is retired', async () => {
  const { admin, namespace, start, calls } = await rig()
  const group = `${uniqueName()}.example.com`
  await installCrd(admin, crdFor({ group, versions: ['v1beta1'] }))
  const kind = { group, plural: 'widgets' }
  const operator = await start((on) => {
    on.create(kind, 'make', ({ name, resource }) => void calls.push(`create ${name} ${resource.version}`))
    on.update(
      kind,
      { id: 'resize', field: 'spec.size' },
      ({ name, after }) => void calls.push(`resize ${name} ${after}`),
    )
    on.status(kind, { id: 'show', condition: 'Ready' }, ({ body }) => ({ seen: body.apiVersion }))
    on.delete(kind, 'end', ({ name }) => void calls.push(`delete ${name}`))
  })
  const [beta, stable] = ['v1beta1', 'v1'].map((version) => admin.resource({ ...kind, version }))
  await beta.waitFor(await beta.create({ metadata: { name: 'old', namespace }, spec: { size: 1 } }), 'Ready')

  const retired = crdFor({ group, versions: ['v1', 'v1beta1'] })
  retired.spec.versions[1].served = false
  await admin.resource('customresourcedefinitions').apply(retired)
  await expect.poll(() => stable.create({ metadata: { name: 'new', namespace }, spec: {} })).toBeDefined()
  await expect.poll(async () => stateOf(await stable.get('old', { namespace })).object.apiVersion).toBe(`${group}/v1`)
  await expect.poll(async () => conditionOf(await stable.get('new', { namespace }))?.status).toBe('True')
  await stable.patch('old', { spec: { size: 2 } }, { namespace })
  await expect.poll(() => calls).toContain('resize old 2')
  expect((await stable.get('old', { namespace })).status.seen).toBe(`${group}/v1`)
  await stable.delete('old', { namespace })
  await stable.waitFor('old', (body) => !body, { namespace })
  expect([calls, operator.health().problems]).toEqual([
    ['create old v1beta1', 'create new v1', 'resize old 2', 'delete old'],
    [],
  ])
})

test('the webhooks are ready while the first listing is refused with 429, and the log says why the start is slow', async () => {
  const { start, proxy, logger, create, created } = await rig()
  const body = { kind: 'Status', message: 'storage is (re)initializing', reason: 'TooManyRequests' }
  const cold = proxy.inject(({ path }) => path.endsWith('/widgets'), {
    type: 'replace',
    status: 429,
    body,
    headers: { 'content-type': 'application/json' },
  })
  let operator
  const started = start(
    (on, own) => ((operator = own), on.create(WIDGETS, 'make', () => {}), on.validate(WIDGETS, 'pass', () => {})),
    { webhooks: { host: '127.0.0.1', port: 0 }, monitoring: { address: '127.0.0.1', port: 0 } },
  )
  const statusOf = async (path) => (await fetch(`http://127.0.0.1:${operator.health().ports.monitoring}${path}`)).status
  await expect.poll(() => logger.at('warn').join()).toMatch(/keeps asking us to wait.*\(re\)initializing/)
  expect([await statusOf('/readyz/webhooks'), await statusOf('/readyz')]).toEqual([200, 503])
  cold.remove()
  await started
  await create('w')
  await created('w')
})

test('names with commas between them are all served', async () => {
  const { start, namespace, addNamespace, widgets, calls } = await rig()
  const other = await addNamespace()
  await start((on) => on.create(WIDGETS, 'make', (object) => void calls.push(object.namespace)), {
    namespaces: [`${namespace}, ${other}`],
  })
  for (const one of [namespace, other]) await widgets.create({ metadata: { name: 'w', namespace: one } })
  await expect.poll(() => new Set(calls)).toEqual(new Set([namespace, other]))
})
