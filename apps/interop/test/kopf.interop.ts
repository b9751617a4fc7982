import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Site } from 'examples/src/site.ts'
import { successor as successorOfSites } from 'examples/src/takeover.ts'
import { installCrd, testCluster } from 'test-support'
import { describe, expect, onTestFinished, test } from 'vitest'
import { keelson, KEELSON_FILE, LAYOUTS, startKeelson, startKopf } from './operators.ts'
import { bringAbout, expectCalls, goOn, isHandledByKopf, STATES, statesWhere } from './states.ts'

const NAME = 'successor.example.com'
const mapValues = (states, valueOf) =>
  Object.fromEntries(Object.entries(states).map(([name, state]) => [name, valueOf(state, name)]))
const isCreated = ({ metadata }) => JSON.stringify(metadata.annotations ?? {}).includes(String.raw`\"created\":true`)
const namesIn = async ({ widgets }, namespace, wanted) =>
  (await widgets.list({ namespace })).items.filter(wanted).map(({ metadata }) => metadata.name)
const isDeleting = ({ metadata }) => metadata.deletionTimestamp

test('each difference from Kopf is documented', () => {
  const page = readFileSync(new URL('../../../docs/guides/from-kopf.md', import.meta.url), 'utf8')
  for (const { because } of Object.values(statesWhere((state) => 'keelson' in state))) expect(page).toContain(because)
})

describe.each(Object.keys(LAYOUTS))('with the storage layout "%s"', (layout) => {
  test('Keelson calls what a restarted Kopf calls, and the preview says so beforehand', async () => {
    const cluster = await testCluster()
    const [kept, moved] = [cluster.namespace, await cluster.addNamespace()]
    const stopped = startKopf([kept, moved], { layout, trouble: true })
    await Promise.all(
      [kept, moved].map((namespace) => bringAbout(cluster, namespace, stopped, STATES, isHandledByKopf)),
    )
    await stopped.stop()
    await Promise.all([kept, moved].map((namespace) => goOn(cluster, namespace, STATES)))

    const before = await cluster.widgets.list({ namespace: moved })
    const preview = await keelson(['check-kopf', KEELSON_FILE, '-n', moved, '-o', 'json'], { layout })
    expect((await cluster.widgets.list({ namespace: moved })).items).toEqual(before.items)

    const [restarted, successor] = [startKopf([kept], { layout }), startKeelson([moved], { layout })]
    await expectCalls(
      cluster,
      kept,
      restarted,
      mapValues(STATES, ({ kopf }) => kopf),
    )
    const expected = mapValues(STATES, (state) => state.keelson ?? state.kopf)
    await expectCalls(cluster, moved, successor, expected)

    await expect.poll(() => namesIn(cluster, kept, isDeleting)).toEqual([])
    // A cleanup that had failed for good keeps its object, with a warning. Kopf lets the object go.
    await expect.poll(() => namesIn(cluster, moved, isDeleting)).toEqual(['deleting-failed'])
    expect(successor.stdout + successor.stderr).toContain("The delete handler 'dns' had failed for good under Kopf")

    const previews = JSON.parse(preview.stdout)
    const idsIn = (calls) =>
      [...new Set(calls.replaceAll(/schema|data/g, 'install').split(' '))]
        .filter(Boolean)
        .toSorted((left, right) => (left < right ? -1 : 1))
    const previewed = (name) => previews.find(({ object }) => object.endsWith(`/${name}`))
    expect(
      mapValues(STATES, (_, name) =>
        previewed(name)
          .handlers.map((one) => one.split(' ')[1])
          .toSorted(),
      ),
    ).toEqual(mapValues(expected, idsIn))
    expect([preview.code, previews.filter(({ verdict }) => verdict === 'held')]).toEqual([
      1,
      [previewed('creating-unrecorded')],
    ])
  })

  test('after release --to-kopf, Kopf goes on where Keelson stopped', async () => {
    const cluster = await testCluster()
    const { namespace } = cluster
    // Keelson finishes a deletion itself before the object can go back, and the other states exist only under Kopf.
    const states = statesWhere(
      ({ at, next, trouble = {} }) =>
        at !== 'delete' &&
        (at === 'rest' || !['edit', 'revert'].includes(next)) &&
        Object.values(trouble).every((how) => how === 'retries'),
    )
    const stopped = startKeelson([namespace], { layout, trouble: true })
    await bringAbout(cluster, namespace, stopped, states, isCreated)
    await stopped.stop('SIGTERM')
    const released = await keelson(['release', NAME, '--to-kopf', '-f', KEELSON_FILE, '-n', namespace, '--yes'], {
      layout,
    })
    expect(released).toMatchObject({ code: 0 })
    await goOn(cluster, namespace, states)

    await expectCalls(
      cluster,
      namespace,
      startKopf([namespace], { layout }),
      mapValues(states, ({ kopf, back }) => back ?? kopf),
    )
    await expect.poll(() => namesIn(cluster, namespace, isDeleting)).toEqual([])
    expect(
      await namesIn(cluster, namespace, ({ metadata }) =>
        JSON.stringify([metadata.annotations, metadata.finalizers]).includes(NAME),
      ),
    ).toEqual([])
  })
})

test.each([
  ['prefix', {}, "prefix: 'widgets.example.com'"],
  ['split', LAYOUTS.prefix, "prefix: { progress: 'widgets.example.com', lastHandled: 'kopf.zalando.org' }"],
  ['default', LAYOUTS.prefix, "prefix: 'kopf.zalando.org'"],
  ['prefix', { prefix: LAYOUTS.prefix.prefix }, "finalizer: 'widgets.example.com/cleanup'"],
  ['status', { storage: 'annotations' }, "storage: 'status'"],
])(
  'options that do not fit the layout "%s" create nothing again, and the right one is named',
  async (layout, options, advice) => {
    const cluster = await testCluster()
    const { namespace } = cluster
    const states = { handled: STATES.handled }
    const stopped = startKopf([namespace], { layout })
    await bringAbout(cluster, namespace, stopped, states, isHandledByKopf)
    await stopped.stop()
    const preview = await keelson(['check-kopf', KEELSON_FILE, '-n', namespace], { options })
    expect(preview).toMatchObject({ code: 1, stdout: expect.stringContaining(advice) })
    const successor = startKeelson([namespace], { options })
    await expect.poll(() => successor.stdout + successor.stderr).toContain(advice)
    await expectCalls(cluster, namespace, successor, { handled: '' })
  },
)

test('a paused Kopf that restarts creates nothing again', async () => {
  const cluster = await testCluster()
  const { admin, namespace, widgets, create } = cluster
  await installCrd(admin, {
    metadata: { name: 'kopfpeerings.kopf.dev' },
    spec: {
      group: 'kopf.dev',
      scope: 'Namespaced',
      names: { kind: 'KopfPeering', plural: 'kopfpeerings' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
        },
      ],
    },
  })
  await admin.resource('kopfpeerings').create({ metadata: { name: 'default', namespace } })
  let kopf = startKopf([namespace], { flags: [] })
  await widgets.waitFor(await create('old', { size: 1 }), isHandledByKopf)
  const successor = startKeelson([namespace], { flags: [], options: { peering: { name: 'default', wait: '2s' } } })
  await successor.reaches(namespace, 'old', 'reattach')
  await widgets.waitFor(await create('new', { size: 1 }), isHandledByKopf)
  await widgets.patch('old', { spec: { size: 2 } }, { namespace })
  await widgets.waitFor({ metadata: { name: 'old', namespace } }, ({ metadata }) =>
    metadata.annotations['kopf.zalando.org/last-handled-configuration'].includes('"size":2'),
  )

  // Each time that Kopf starts, it works until it has seen its peers.
  for (let restart = 0; restart < 9; restart++) {
    await kopf.stop('SIGTERM')
    kopf = startKopf([namespace], { flags: [] })
    await expect.poll(() => kopf.stderr).toContain('Pausing operations')
    expect(`${kopf.called(namespace, 'old')} ${kopf.called(namespace, 'new')}`.replaceAll('reattach', '').trim()).toBe(
      '',
    )
  }
  await expectCalls(cluster, namespace, successor, {
    old: 'notify reattach resize sync',
    new: 'allocate data resize schema',
  })
  await widgets.delete('old', { namespace })
  await expect.poll(() => widgets.find('old', { namespace })).toBeUndefined()
})

test('the two operators at the top of docs/guides/from-kopf.md take over from each other', async () => {
  const { admin, namespace, plane } = await testCluster()
  await installCrd(admin, Site.crd())
  const sites = admin.resource(Site)
  const file = join(import.meta.dirname, '../../examples/kopf/sites.py')
  const startSites = () => startKopf([namespace], { file, env: { PYTHONPATH: join(file, '..') } })
  const first = startSites()
  const site = await sites.create({ metadata: { name: 'shop', namespace }, spec: { host: 'a.test' } })
  await sites.waitFor(site, (body) => isHandledByKopf(body) && body.status?.isUp)
  await first.stop()

  const calls = []
  const note =
    (name) =>
    async (...args) =>
      calls.push([name, ...args].join(' ')) > 0
  const operator = successorOfSites({
    provision: note('provision'),
    move: note('move'),
    remove: note('remove'),
    isUp: async () => false,
  })
  await sites.patch(site, { spec: { tier: 'paid' } })
  onTestFinished(() => operator.stop())
  await operator.start({ kubeconfig: plane.kubeconfig, namespaces: [namespace], standalone: true })
  await sites.waitFor(site, (body) => !isHandledByKopf(body) && body.status.isUp === false && calls.length > 0)
  await operator.stop()

  expect(await keelson(['release', 'sites.example.com', '--to-kopf', '-n', namespace, '--yes'])).toMatchObject({
    code: 0,
  })
  const second = startSites()
  await sites.waitFor(site, (body) => body.status.isUp)
  await sites.delete(site)
  await expect.poll(() => sites.find(site)).toBeUndefined()
  expect([first.stdout, calls, second.stdout]).toEqual(['provision a.test\n', ['move a.test paid'], 'remove a.test\n'])
})
