// Objects that a real Kopf operator left, loaded into a real server. The calls expected are those that Kopf made next.

import { readFileSync } from 'node:fs'
import { crdFor, installCrd, jumpingClock, recordingLogger, testCluster, testProxy } from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import { createOperator } from '../src/index.ts'
import { fromKopf } from '../src/kopf.ts'

const NAME = 'successor.example.com'
const KOPFS = 'kopf.zalando.org/KopfFinalizerMarker'
const WIDGETS = 'example.com/v1/widgets'
const LONG = 'reconcile_the_external_load_balancer'

async function takeOver(file, register, { options, resource = WIDGETS } = {}) {
  const { admin, namespace } = await testCluster()
  const crd = crdFor({ group: 'example.com' })
  crd.spec.versions[0].schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } }
  if ((await admin.discovery.search(WIDGETS)).length === 0) await installCrd(admin, crd)
  const text = readFileSync(new URL(`../../kopf/test/objects/${file}.json`, import.meta.url), 'utf8')
  const {
    metadata: { name, labels, annotations, finalizers, ownerReferences, deletionTimestamp },
    status,
    ...content
  } = JSON.parse(text)
  const api = admin.resource(resource)
  if (ownerReferences) {
    // An owner that exists, or the garbage collector would remove the object. It selects no ReplicaSet of its own.
    const spec = { ...content.spec, paused: true }
    ownerReferences[0].uid = (
      await admin.resource('deployments').create({ metadata: { name: 'demo', namespace }, spec })
    ).metadata.uid
    ownerReferences[0].controller = false
    labels.app = 'unselected'
  }
  const target = await api.create({
    ...content,
    metadata: { name, namespace, labels, annotations, finalizers, ownerReferences },
  })
  if (status) await api.subresource('status').patch(target, { status })
  if (deletionTimestamp) await api.delete(target)
  const versions = []
  const watching = new AbortController()
  onTestFinished(() => watching.abort())
  void (async () => {
    for await (const { object } of api.watch({
      namespace,
      fieldSelector: `metadata.name=${name}`,
      signal: watching.signal,
    }))
      versions.push(object)
  })()
  await expect.poll(() => versions).not.toEqual([])

  // The clock starts a little before the latest `delayed`, so that a call which does not wait shows.
  const due = Math.max(0, ...[...text.matchAll(/delayed\\?": ?\\?"([^\\"]+)/g)].map(([, time]) => Date.parse(time)))
  const [calls, logger, proxy, clock] = [[], recordingLogger(), await testProxy(), jumpingClock()]
  if (due > 0) clock.jump(due - 500 - clock.now())
  const note =
    (id, result) =>
    ({ retry, name: called }) => {
      if (called === name) calls.push(`${id} ${retry}${clock.now() < due ? ' early' : ''}`)
      return result
    }
  const operator = createOperator({
    name: NAME,
    standalone: true,
    migrate: fromKopf(options),
    clock,
    kubeconfig: proxy.kubeconfig,
    namespaces: [namespace],
    logging: { logger },
  })
  register(operator.on, note, calls)
  onTestFinished(() => operator.stop())
  await operator.start()
  const stateIn = (body) =>
    JSON.parse(
      Object.entries(body.metadata.annotations ?? {}).find(([key]) => key.includes('/keelson-state.'))?.[1] ?? '{}',
    )

  /** Waits for the calls, and for the operator to have nothing more to do. */
  async function settled(expected, warnings = []) {
    await expect.poll(() => calls).toEqual(expected)
    await expect
      .poll(() => logger.lines.filter((line) => line.includes('succeeded') && line.includes(name)))
      .not.toEqual([])
    await operator.stop()
    expect([calls, logger.at('error'), logger.at('warn')]).toEqual([expected, [], warnings])
    const body = await api.get(target)
    const keys = Object.keys(body.metadata.annotations).filter((key) => !key.startsWith(NAME))
    return { ...body, state: stateIn(body), keys }
  }
  return { settled, versions, operator, proxy, api, target, logger }
}

test('a handled object is only resumed, never lacks a finalizer or a state, and is quiet afterwards', async () => {
  const { settled, versions, operator, proxy } = await takeOver('a-handled', (on, note) => {
    on.create(WIDGETS, 'provision', note('provision'))
    on.update(WIDGETS, 'reconfigure', note('reconfigure'))
    on.resume(WIDGETS, 'reattach', note('reattach'))
    on.delete(WIDGETS, 'teardown', note('teardown'))
  })
  const { metadata, keys } = await settled(['reattach 0'])
  expect([metadata.finalizers, keys]).toEqual([
    [`${NAME}/finalizer`],
    ['example.com/owner', 'kubectl.kubernetes.io/last-applied-configuration', 'note'],
  ])
  const has = (body, part) => Object.keys(body.metadata.annotations).some((key) => key.includes(part))
  await expect
    .poll(() =>
      versions.map((body) => [body.metadata.finalizers, has(body, 'last-handled'), has(body, 'keelson-state')]),
    )
    .toEqual([
      [[KOPFS], true, false],
      [[`${NAME}/finalizer`], true, true],
      [[`${NAME}/finalizer`], false, true],
    ])
  await operator.start()
  await settled(['reattach 0', 'reattach 0'])
  expect(proxy.count('write')).toBe(2)
})

test.each(['b-mid-creation', 'f-status-storage'])(
  '%s goes on with its second handler, when that is due',
  async (file) => {
    const { settled } = await takeOver(file, (on, note) => {
      on.create(WIDGETS, { id: 'first', result: true }, note('first'))
      on.create(WIDGETS, { id: 'second', result: true }, note('second', 'done'))
      on.update(WIDGETS, 'reconfigure', note('reconfigure'))
    })
    const { status, metadata, state, keys } = await settled(['second 1'])
    expect([status, metadata.finalizers, state.created, keys]).toEqual([
      { first: { token: 'abc' }, second: 'done' },
      undefined,
      true,
      [],
    ])
  },
)

test('an update goes on with the sub-handler that was waiting, and finished ones give their results', async () => {
  const { settled } = await takeOver('c-mid-update-subhandlers', (on, note, calls) => {
    on.create(WIDGETS, 'provision', note('provision'))
    on.update(WIDGETS, { id: 'sync', result: true }, async (context) => {
      const { spec, step, diff, name } = context
      note('sync')(context)
      const results = []
      for (const id of spec.items)
        results.push(await step({ id, result: true }, ({ retry }) => note(id, { ok: true })({ retry, name })))
      calls.push(diff.map(({ op, path }) => `${op} ${path.join('.')}`).join())
      return { count: results.filter(({ ok }) => ok).length }
    })
  })
  const { status, keys } = await settled(['sync 3', 'beta 1', 'change spec.items'])
  const ok = { ok: true }
  expect([status, keys]).toEqual([{ sync: { count: 3 }, 'sync/alpha': ok, 'sync/beta': ok, 'sync/gamma': ok }, []])
})

test("a deletion ends under Kopf's finalizer, and only that one is removed", async () => {
  const { settled } = await takeOver('d-mid-deletion', (on, note) => {
    on.create(WIDGETS, 'provision', note('provision'))
    for (const id of ['release_dns', 'release_disk']) on.delete(WIDGETS, id, note(id))
  })
  const { metadata, keys } = await settled(['release_disk 1'])
  expect([metadata.finalizers, keys]).toEqual([['example.com/other-controller'], []])
})

test('a permanent failure is not retried and, unlike under Kopf, stays on the object', async () => {
  const { settled } = await takeOver('e-permanent-failure', (on, note) => {
    on.create(WIDGETS, 'check_quota', note('check_quota'))
    on.create(WIDGETS, { id: 'allocate', backoff: '6s', result: true }, note('allocate', { slot: 7 }))
  })
  const { status, state } = await settled(
    ['allocate 1'],
    [expect.stringContaining("'check_quota' had failed for good under Kopf: quota exceeded")],
  )
  expect([status, state.create.check_quota.work]).toMatchObject([
    { allocate: { slot: 7 } },
    { failed: true, error: 'quota exceeded' },
  ])
})

test('long ids and ids with fields are found, and both forms of their keys are removed', async () => {
  const { settled } = await takeOver('g-long-and-field-ids', (on, note) => {
    for (const id of [`${LONG}_and_all_of_its_listeners_and_certificates`, `${LONG}_listeners_only`])
      on.update(WIDGETS, id, note(id))
    on.field(WIDGETS, { id: 'resize', field: 'spec.size' }, note('resize'))
    on.update(WIDGETS, 'hold', note('hold'))
    on.update(WIDGETS, { id: 'watch_phase', field: 'status.phase' }, note('watch_phase'))
  })
  expect((await settled(['hold 1'])).keys).toEqual([])
})

test('a ReplicaSet goes by its own keys, and keeps the one copied from its Deployment', async () => {
  const resource = 'apps/v1/replicasets'
  const { settled } = await takeOver(
    'i-replicaset',
    (on, note) => ['first', 'second'].forEach((id) => on.create(resource, id, note(id))),
    { resource },
  )
  const { keys } = await settled(['second 1'])
  expect(keys.filter((key) => key.includes('kopf'))).toEqual(['kopf.zalando.org/last-handled-configuration'])
})

test('a prefix and a finalizer of its own are followed', async () => {
  const options = { prefix: 'widgets.example.com', finalizer: 'widgets.example.com/cleanup' }
  const { settled } = await takeOver(
    'j-custom-prefix-touch',
    (on, note) => {
      on.create(WIDGETS, 'poll', note('poll'))
      on.update(WIDGETS, 'change', note('change'))
      on.delete(WIDGETS, 'teardown', note('teardown'))
    },
    { options },
  )
  const { metadata, keys } = await settled(['poll 1'])
  expect([metadata.finalizers, keys]).toEqual([[`${NAME}/finalizer`], []])
})

test('a Kopf operator that is still running is warned of, and not fought with', async () => {
  const { api, target, logger, proxy } = await takeOver('a-handled', (on) => {
    on.update(WIDGETS, 'reconfigure', () => {})
    on.delete(WIDGETS, 'teardown', () => {})
  })
  const { annotations } = target.metadata
  await api.waitFor(target, (body) => !body.metadata.annotations['kopf.zalando.org/last-handled-configuration'])
  await api.patch(target, { metadata: { annotations, finalizers: [`${NAME}/finalizer`, KOPFS] } })
  await expect.poll(() => logger.at('warn').join()).toContain('Check that the operator which wrote it has stopped')
  expect(proxy.count('write')).toBe(2)
})
