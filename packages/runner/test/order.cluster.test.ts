// Children that depend on each other: how they come up, change and go.

import { child } from '@keelson/apply'
import { ConfigMap, Deployment, Job, NetworkPolicy } from '@keelson/schema/internal'
import { finishJob, WIDGETS } from 'test-support'
import { describe, expect, inject, test } from 'vitest'
import { conditionOf, QUICK, rig } from './rig.ts'

const PARTS = { id: 'parts', condition: 'Ready', ...QUICK }
const HOLD = 'example.com/hold'
const map = (name, version = 1) => ConfigMap.manifest({ metadata: { name }, data: { version: String(version) } })
/** The test plays the child's controller, which reports the version that it has brought up. */
const isUp = ({ metadata, data }) => metadata.annotations.up === data.version

/** `db` comes first, then `api`, then `web`. `aside` depends on nothing. */
function chain({ spec: { version = 1, parts = ['db', 'api', 'web'], extra } }) {
  const needs = { db: [], api: [map('db')], web: [map('api')] }
  const children = parts.map((name) => child(map(name, version), { dependsOn: needs[name], readyWhen: isUp }))
  return { children: [...children.toReversed(), map('aside', version), extra && map(extra)], ready: 'children' }
}

async function world(declare = chain, options = {}) {
  const context = await rig()
  const { admin, namespace, start, read, proxy } = context
  const maps = admin.resource(ConfigMap)
  const mark = (name, metadata) => maps.patch(name, { metadata }, { namespace })
  const all = async () => (await maps.list({ namespace })).items.filter(({ data }) => data.version)
  const present = async () => (await all()).map(({ metadata, data }) => `${metadata.name}${data.version}`).join(' ')
  const up = async (name, version = 1) => {
    await maps.waitFor(name, (body) => body?.data.version === String(version), { namespace })
    await mark(name, { annotations: { up: String(version) } })
  }
  const run = (more = () => {}) => start((on) => (on.generate(WIDGETS, { ...PARTS, ...options }, declare), more(on)))
  const says = (text) => expect.poll(async () => conditionOf(await read('w'))?.message).toMatch(text)
  const ready = () => context.widgets.waitFor('w', 'Ready', { namespace })
  return {
    ...context,
    maps,
    mark,
    present,
    up,
    run,
    says,
    ready,
    deletions: () =>
      proxy.requests.filter(({ method }) => method === 'DELETE').map(({ path }) => path.split('/').at(-1)),
    running: async (spec, more) => {
      const operator = await run(more)
      await context.create('w', spec)
      for (const name of ['db', 'api', 'web']) await up(name)
      await ready()
      return operator
    },
  }
}

describe('a child that depends on another', () => {
  test('is created only once that is ready, across a restart, whatever childStatus says', async () => {
    const { run, create, present, up, says, ready } = await world(chain, { childStatus: false })
    const first = await run()
    await create('w')
    await says(/^ConfigMap db: its 'readyWhen' does not hold yet\.$/)
    expect(await present()).toBe('aside1 db1')
    await first.stop()
    await up('db')
    await run()
    await says('ConfigMap api')
    expect(await present()).toBe('api1 aside1 db1')
    await up('api')
    await up('web')
    await ready()
  })

  test('gets a new declaration only once that is ready in its new form, and nothing is pruned meanwhile', async () => {
    const { running, run, edit, present, up, says, ready } = await world()
    const first = await running({ extra: 'old' })
    await edit('w', { version: 2, extra: null })
    await says('ConfigMap db')
    expect(await present()).toBe('api1 aside2 db2 old1 web1')
    await first.stop()
    await run()
    await up('db', 2)
    await says('ConfigMap api')
    expect(await present()).toBe('api2 aside2 db2 old1 web1')
    await up('api', 2)
    await up('web', 2)
    await ready()
    await expect.poll(present).toBe('api2 aside2 db2 web2')
  })

  test('is repaired while that is not ready', async () => {
    const { running, maps, namespace, mark, says, present } = await world()
    await running()
    await mark('db', { annotations: { up: null } })
    await says('ConfigMap db')
    await maps.patch('api', { data: { version: '9' } }, { namespace })
    await maps.delete('web', { namespace })
    await expect.poll(present).toBe('api1 aside1 db1 web1')
  })

  test('is the only one that its failure holds back', async () => {
    const { run, create, maps, namespace, says, present, up } = await world()
    await maps.create({ metadata: { name: 'db', namespace }, data: { version: '0' } })
    await run()
    await create('w')
    await says("is someone else's")
    expect(await present()).toBe('aside1 db0')
    await maps.delete('db', { namespace })
    await up('db')
    await expect.poll(present).toBe('api1 aside1 db1')
  })

  test('waits for the stored success of a Job that runs once, which counts after the Job has gone', async () => {
    const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'c', image: 'c' }] } }
    const job = child(Job.manifest({ metadata: { name: 'migrate' }, spec: { template } }), { once: true })
    const { run, create, edit, admin, namespace, says, present, ready, proxy } = await world(({ spec }) => ({
      children: [job, child(map('web', spec.version), { dependsOn: [job] })],
      ready: 'children',
    }))
    await run()
    await create('w')
    await says('Job migrate: it is not Complete.')
    await finishJob(admin, 'migrate', namespace)
    await ready()
    const firstWrite = (text) =>
      proxy.requests.findIndex(({ kind, path, body }) => kind === 'write' && `${path} ${body}`.includes(text))
    expect(firstWrite('succeeded')).toBeGreaterThan(0)
    expect(firstWrite('succeeded')).toBeLessThan(firstWrite('configmaps/web'))
    await admin.resource(Job).delete('migrate', { namespace, propagationPolicy: 'Background' })
    await edit('w', { version: 2 })
    await expect.poll(present).toBe('web2')
    expect(await admin.resource(Job).find('migrate', { namespace })).toBeUndefined()
  })

  test.each([
    ['a cycle', map('b'), /in a cycle: ConfigMap \S+\/a -> ConfigMap \S+\/b -> ConfigMap \S+\/a\./],
    ['a child that is not declared', map('typo'), /depends on ConfigMap typo, which is not in the list/],
  ])('fails on %s, and says so', async (_, needed, message) => {
    const { run, create, says, present } = await world(() => ({
      children: [child(map('a'), { dependsOn: [needed] }), child(map('b'), { dependsOn: [map('a')] }), map('aside')],
    }))
    await run()
    await create('w')
    await says(message)
    expect(await present()).toBe('aside1')
  })
})

test("an object of client-node's types is applied with the names of the wire", async () => {
  const ingress = [{ _from: [{ podSelector: {} }] }]
  const policy = {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name: 'p', creationTimestamp: new Date(0) },
    spec: { podSelector: {}, ingress },
  }
  const { run, create, ready, admin, namespace } = await world(() => ({ children: [policy, undefined, '', 0] }))
  await run()
  await create('w')
  await ready()
  expect((await admin.resource(NetworkPolicy).get('p', { namespace })).spec.ingress).toEqual([
    { from: [{ podSelector: {} }] },
  ])
})

describe('children go in the reverse order', () => {
  test('when they are no longer declared', async () => {
    const { running, edit, mark, present, deletions } = await world()
    await running()
    await mark('web', { finalizers: [HOLD] })
    await edit('w', { parts: [] })
    await expect.poll(deletions).toEqual(['web'])
    await edit('w', { version: 2 })
    await expect.poll(present).toBe('api1 aside2 db1 web1')
    await mark('web', { finalizers: null })
    await expect.poll(present).toBe('aside2')
    expect(deletions()).toEqual(['web', 'api', 'db'])
  })

  test('when the parent is deleted, after its delete handlers, which see them, and across a restart', async () => {
    const { running, run, remove, gone, mark, says, deletions, calls, logger, read } = await world()
    const cleanUp = (on) =>
      on.delete(WIDGETS, 'end', ({ children }) => calls.push([children.length, children.get(ConfigMap, 'db').data]))
    const first = await running({}, cleanUp)
    await mark('api', { finalizers: [HOLD] })
    await remove('w')
    await says(`ConfigMap db waits for ConfigMap api to go. That is held by the finalizer ${HOLD}.`)
    expect([calls, deletions(), conditionOf(await read('w')).status]).toEqual([
      [[4, { version: '1' }]],
      ['web', 'api'],
      'False',
    ])
    await first.stop()
    await run(cleanUp)
    await mark('api', { finalizers: null })
    await gone('w')
    // Once nothing depends on the last child, it is left to the garbage collector.
    expect([deletions(), calls.length, logger.at('warn'), logger.at('error')]).toEqual([['web', 'api'], 1, [], []])
  })

  test("and a shutdown during a child's deletion is not logged as an error", async () => {
    const { running, run, remove, gone, proxy, logger } = await world()
    const first = await running()
    const stall = proxy.inject(({ method }) => method === 'DELETE', { type: 'stall' })
    await remove('w')
    await expect.poll(() => stall.hits).toBe(1)
    await first.stop()
    stall.remove()
    await run()
    await gone('w')
    expect(logger.at('error')).toEqual([])
  })

  test('and none goes if the deletion orphans them', async () => {
    const { running, widgets, namespace, read, deletions, calls } = await world()
    await running({}, (on) => on.delete(WIDGETS, 'end', ({ children }) => calls.push(children.length)))
    await widgets.delete('w', { namespace, propagationPolicy: 'Orphan' })
    await expect
      .poll(async () => (await read('w'))?.metadata.finalizers.filter((name) => name !== 'orphan') ?? [])
      .toEqual([])
    expect([deletions(), calls]).toEqual([[], [4]])
  })
})

describe.runIf(inject('plane').hasControllerManager)('with the garbage collector', () => {
  test("a workload's Pods have gone before what it depends on", async () => {
    const labels = { app: 'web' }
    const template = { metadata: { labels, finalizers: [HOLD] }, spec: { containers: [{ name: 'c', image: 'c' }] } }
    const web = Deployment.manifest({
      metadata: { name: 'web' },
      spec: { selector: { matchLabels: labels }, template },
    })
    const { run, create, remove, gone, admin, namespace, says, present } = await world(() => ({
      children: [map('db'), child(web, { dependsOn: [map('db')] })],
    }))
    const pods = async () => (await admin.resource('v1/pods').list({ namespace })).items
    await run()
    await create('w')
    await expect.poll(pods).toHaveLength(1)
    await remove('w')
    await says('ConfigMap db waits for Deployment web to go')
    await expect.poll(async () => (await pods())[0].metadata.deletionTimestamp).toBeDefined()
    expect(await present()).toBe('db1')
    await admin.resource('v1/pods').patch((await pods())[0], { metadata: { finalizers: null } })
    await gone('w')
    await expect.poll(present, { timeout: 90_000 }).toBe('')
  })

  test('under foreground deletion, only a child that outlasts the cleanup is there for a cleanup that keeps failing', async () => {
    const { run, create, edit, ready, widgets, namespace, says, present, gone, calls } = await world(({ spec }) => ({
      children: [map('owned'), child(map('needed'), { outlastsCleanup: spec.outlasts, hold: spec.outlasts })],
    }))
    await run((on) =>
      on.delete(WIDGETS, { id: 'backup', ...QUICK }, ({ spec, children }) => {
        if (!spec.mayEnd) throw new Error('The bucket is full.')
        calls.push(children.map(({ metadata }) => metadata.name))
      }),
    )
    await create('w')
    await ready()
    await edit('w', { outlasts: true })
    await ready()
    await widgets.delete('w', { namespace, propagationPolicy: 'Foreground' })
    await says("The delete handler 'backup' failed: The bucket is full.")
    await expect.poll(present, { timeout: 90_000 }).toBe('needed1')
    await edit('w', { mayEnd: true })
    await gone('w')
    expect([calls, await present()]).toEqual([[['needed']], ''])
  })
})
