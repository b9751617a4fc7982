// What `ready: true` reports. `npm run interop` has Helm judge it with the real kstatus.

import { readinessOf } from '@keelson/apply'
import { PermanentError } from '@keelson/contracts'
import { defineResource } from '@keelson/schema'
import { installCrd, uniqueName } from 'test-support'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { aborted, conditionOf, QUICK, rig } from './rig.ts'

/** Returns which of the summary's conditions is True, or `unseen` if the summary is for another generation. */
function verdictOf({ metadata, status }) {
  if (status.observedGeneration !== metadata.generation) return 'unseen'
  return ['Ready', 'Reconciling', 'Stalled'].filter((type) => conditionOf({ status }, type).status === 'True').join()
}

async function world() {
  const context = await rig()
  const { admin, namespace, proxy } = context
  const App = defineResource({
    group: `${uniqueName()}.example.com`,
    version: 'v1',
    kind: 'App',
    ready: true,
    spec: z.object({ size: z.number().refine((size) => size !== 13, 'unlucky') }),
    status: z.object({ size: z.number(), other: z.number() }),
  })
  await installCrd(admin, App.crd())
  const apps = admin.resource(App)
  const app = await apps.create({ metadata: { name: 'a', namespace }, spec: { size: 1 } })
  const [history, watching] = [[], new AbortController()]
  onTestFinished(() => watching.abort())
  void (async () => {
    for await (const { object } of apps.watch({ namespace, signal: watching.signal }))
      if (history.at(-1) !== verdictOf(object)) history.push(verdictOf(object))
  })()
  await expect.poll(() => history).toEqual(['unseen'])
  return {
    ...context,
    App,
    apps,
    app,
    history,
    resize: (size) => apps.patch(app, { spec: { size } }),
    shows: (verdict, message = '') =>
      expect
        .poll(() => apps.get(app).then((body) => `${verdictOf(body)}: ${conditionOf(body)?.message}`))
        .toBe(`${verdict}: ${message}`),
    statusWrites: () => proxy.count(({ kind, path }) => kind === 'write' && path.endsWith('/a/status')),
  }
}

test('an object is in progress from its creation or edit until every handler has succeeded on that generation', async () => {
  const { start, App, app, history, resize, shows, calls } = await world()
  expect(app.status).toEqual({ observedGeneration: -1 })
  let gate = Promise.withResolvers()
  const slow = () => (calls.push('slow'), gate.promise)
  await start((on) => {
    on.status(App, 'copy', ({ spec }) => ({ size: spec.size }))
    on.create(App, 'make', slow)
    on.update(App, 'change', () => {})
    on.reconcile(App, 'check', ({ spec }) => spec.size === 2 && slow())
  })
  await expect.poll(() => calls).toHaveLength(1)
  gate.resolve()
  await shows('Ready')
  gate = Promise.withResolvers()
  await resize(2)
  await expect.poll(() => calls).toHaveLength(2)
  await expect.poll(() => history).toEqual(['unseen', 'Ready', 'unseen'])
  gate.resolve()
  await expect.poll(() => history).toEqual(['unseen', 'Ready', 'unseen', 'Ready'])
})

test('a retry is in progress, a permanent error or an invalid spec has failed, and an edit ends each', async () => {
  const { start, App, resize, shows, events } = await world()
  await start((on) =>
    on.update(App, { id: 'grow', ...QUICK }, ({ spec, retry }) => {
      if (spec.size === 2) throw new Error(`Busy ${Math.min(retry, 8)}.`)
      if (spec.size === 3) throw new PermanentError('Too large.')
    }),
  )
  await shows('Ready')
  await resize(2)
  await shows('Reconciling', "The update handler 'grow' failed: Busy 8.")
  await resize(3)
  await shows('Stalled', "The update handler 'grow' failed: Too large.")
  await resize(13)
  await shows('Stalled', 'spec.size: unlucky')
  await resize(4)
  await shows('Ready')
  expect((await events()).map(({ reason }) => reason)).not.toContain('Contested')
})

test("a handler's own Ready condition only contributes, and timers and daemons do not count", async () => {
  const { start, App, resize, shows, history } = await world()
  await start((on) => {
    on.status(App, { id: 'own', condition: 'Ready' }, ({ spec }) => ({ status: { size: spec.size } }))
    on.reconcile(App, 'other', ({ spec }) => ({ ready: { ready: spec.size > 1, message: 'Too small.' } }))
    on.daemon(App, { id: 'broken', ...QUICK }, () => Promise.reject(new PermanentError('No.')))
    on.timer(App, { id: 'failing', interval: '1h' }, () => Promise.reject(new PermanentError('No.')))
  })
  await shows('Reconciling', 'Too small.')
  await resize(2)
  await shows('Ready')
  await expect.poll(() => history).toEqual(['unseen', 'Reconciling', 'unseen', 'Ready'])
})

test('a child that has failed makes the object stalled', async () => {
  const { start, App, shows, history } = await world()
  const job = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'migrate' },
    status: { conditions: [{ type: 'Failed', status: 'True' }] },
  }
  await start((on) => on.reconcile(App, 'judge', () => ({ ready: readinessOf(job) })))
  await shows('Stalled', 'Job migrate: it has failed.')
  await expect.poll(() => history).toEqual(['unseen', 'Stalled'])
})

test('a timer that is due and takes long does not delay the summary', async () => {
  const { start, App, shows, calls } = await world()
  await start((on) => {
    on.create(App, 'make', () => {})
    on.timer(App, { id: 'backup', interval: '1h' }, ({ signal }) => (calls.push('backup'), aborted(signal)))
  })
  await shows('Ready')
  await expect.poll(() => calls).toEqual(['backup'])
})

const copy = ({ spec, patch }) => patch.merge({ status: { size: spec.size } })
test.each([
  ['a status handler', (on, App) => on.status(App, 'copy', ({ spec }) => ({ size: spec.size }))],
  [
    'a generate handler',
    (on, App) => on.generate(App, 'copy', ({ spec }) => ({ children: [], status: { size: spec.size } })),
  ],
  ["a reconcile handler's patch", (on, App) => on.reconcile(App, 'copy', copy)],
  ["change handlers' patches", (on, App) => (on.create(App, 'make', copy), on.update(App, 'change', copy))],
  ['no handler', (on, App) => (on.create(App, 'make', () => {}), on.update(App, 'change', () => {}))],
])('with a status from %s, each generation costs one write of the status, and a restart none', async (_, register) => {
  const { start, App, apps, namespace, resize, shows, statusWrites } = await world()
  const operator = await start((on) => register(on, App))
  await shows('Ready')
  await resize(2)
  await shows('Ready')
  await operator.stop()
  await operator.start()
  await apps.waitFor(await apps.create({ metadata: { name: 'later', namespace }, spec: { size: 1 } }), 'Ready')
  await operator.stop()
  expect(statusWrites()).toBe(2)
})

test('two status handlers keep the summary and each other, and a refused status is never Ready', async () => {
  const { start, App, apps, app, resize, shows, history } = await world()
  await start((on) => {
    on.status(App, 'first', ({ spec }) => ({ size: spec.size }))
    on.status(App, { id: 'second', backoff: '1h' }, ({ spec }) => ({ other: spec.size === 3 ? 'text' : spec.size }))
  })
  await shows('Ready')
  await resize(2)
  await shows('Ready')
  expect((await apps.get(app)).status).toMatchObject({ size: 2, other: 2 })
  await resize(3)
  await expect.poll(() => history).toEqual(['unseen', 'Ready', 'unseen', 'Ready', 'unseen', 'Reconciling'])
})

test('a summary that someone removes is put back, and one who keeps changing it is reported', async () => {
  const { start, App, apps, app, namespace, shows, events } = await world()
  await start((on) => on.status(App, 'copy', ({ spec }) => ({ size: spec.size })))
  await shows('Ready')
  await apps.subresource('status').patch(app, { status: null })
  await shows('Ready')
  const watching = new AbortController()
  onTestFinished(() => watching.abort())
  void (async () => {
    for await (const { object } of apps.watch({ namespace, signal: watching.signal }))
      if (object.status.conditions)
        await apps
          .subresource('status')
          .patch(app, { status: { conditions: null } })
          .catch(() => {})
  })()
  await expect.poll(async () => (await events()).map(({ reason }) => reason)).toContain('Contested')
})

test('while a deletion is stuck, Ready is False and says why', async () => {
  const { start, App, apps, app, shows } = await world()
  await start((on) => on.delete(App, { id: 'drop', ...QUICK }, () => Promise.reject(new Error('It is in use.'))))
  await shows('Ready')
  await apps.delete(app)
  await shows('Reconciling', "The delete handler 'drop' failed: It is in use.")
  expect(conditionOf(await apps.get(app))).toMatchObject({ status: 'False', reason: 'Deleting' })
})
