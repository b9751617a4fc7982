// Objects that Kopf has handled are never created again in silence, whatever the options say.

import { defineResource } from '@keelson/schema'
import { createOperator } from 'keelson'
import { fromKopf } from 'keelson/kopf'
import { installCrd, uniqueName, WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { NAME, real, rig } from './rig.ts'

const ESSENCE = '{"spec":{}}\n'
const LAST = 'last-handled-configuration'
const SUCCESS = '{"started":null,"purpose":"create","retries":1,"success":true}'

async function world() {
  const context = await rig()
  const { start, calls, events } = context
  return {
    ...context,
    run: (migrate) =>
      start(
        (on) =>
          on.create(
            WIDGETS,
            'make',
            real(({ name }) => void calls.push(name)),
          ),
        { migrate },
      ),
    warnings: async (reason) =>
      (await events()).filter((event) => event.reason === reason).map(({ message }) => message),
  }
}

test.each([
  ['another prefix', { annotations: { [`own.example.com/${LAST}`]: ESSENCE } }, "prefix: 'own.example.com'"],
  ["Kopf's finalizer alone", { finalizers: ['kopf.zalando.org/KopfFinalizerMarker'] }, 'remove the finalizer'],
  ['a creation under another id', { annotations: { 'kopf.zalando.org/create_fn': SUCCESS } }, "'formerly'"],
])('an object with %s is held, with the remedy', async (_, metadata, remedy) => {
  const { create, run, warnings, flush, read, calls } = await world()
  const created = await create('w', {}, metadata)
  await run(fromKopf())
  await expect.poll(() => warnings('CannotHandle')).toEqual([expect.stringContaining(remedy)])
  await flush()
  expect([calls, await read('w')]).toEqual([[], created])
})

test('a second Kopf operator keeps its records and its finalizer', async () => {
  const { create, created, run, read, calls } = await world()
  const theirs = {
    annotations: { [`other.example.com/${LAST}`]: ESSENCE, 'other.example.com/kopf-managed': 'yes' },
    finalizers: ['other.example.com/cleanup'],
  }
  await create('w', {}, theirs)
  await run(fromKopf({ ignorePrefixes: ['other.example.com'] }))
  await created('w')
  expect([calls, (await read('w')).metadata]).toMatchObject([['w'], theirs])
})

test('without fromKopf, objects with signs of Kopf are created, with one warning', async () => {
  const { create, created, run, logger, warnings } = await world()
  for (const name of ['v', 'w']) await create(name, {}, { annotations: { [`kopf.zalando.org/${LAST}`]: ESSENCE } })
  await run(undefined)
  await Promise.all(['v', 'w'].map(created))
  await expect.poll(() => warnings('SignsOfKopf')).toHaveLength(1)
  expect(logger.at('warn')).toEqual([expect.stringContaining('migrate: fromKopf()')])
})

test('records that match no handler are named as they are removed', async () => {
  const { create, run, widgets, warnings, calls } = await world()
  const stray = 'kopf.zalando.org/old_fn'
  const widget = await create('w', {}, { annotations: { [`kopf.zalando.org/${LAST}`]: ESSENCE, [stray]: SUCCESS } })
  await run(fromKopf())
  await widgets.waitFor(widget, ({ metadata }) => !metadata.annotations[stray])
  await expect.poll(() => warnings('RecordsDropped')).toEqual([expect.stringContaining(stray)])
  expect(calls).toEqual([])
})

test("the operator's CRD keeps Kopf's state in the status", async () => {
  const { admin, namespace } = await rig()
  const Gadget = defineResource({
    group: `${uniqueName()}.example.com`,
    version: 'v1',
    kind: 'Gadget',
    spec: z.object({}),
    status: z.object({ size: z.number() }),
  })
  const operator = createOperator({ name: NAME, migrate: fromKopf({ storage: 'status' }) })
  operator.on.create(Gadget, 'make', () => {})
  await installCrd(admin, operator.resources[0].crd())
  const api = admin.resource(Gadget)
  const gadget = await api.create({ metadata: { name: 'g', namespace }, spec: {} })
  const kopf = { [LAST]: ESSENCE }
  expect((await api.subresource('status').patch(gadget, { status: { kopf, other: 1 } })).status).toEqual({ kopf })
})

test('one function on two fields goes on under the id that Kopf gave each', async () => {
  const { create, start, created, calls } = await world()
  const annotations = { 'kopf.zalando.org/Sizes.check.spec.a': SUCCESS }
  await create('w', { a: 1, b: 1 }, { annotations })
  await start(
    (on) => {
      for (const key of ['a', 'b'])
        on.field(WIDGETS, { id: key, formerly: 'Sizes.check', field: `spec.${key}` }, () => void calls.push(key))
    },
    { migrate: fromKopf() },
  )
  await created('w')
  await expect.poll(() => calls).toEqual(['b'])
})

test('a finalizer or a status field that Kopf has written, and that the options do not name, holds the object', async () => {
  const { run, warnings, widgets, namespace, flush, calls } = await world()
  const asKopf = { fieldManager: 'kopf' }
  const annotations = { [`kopf.zalando.org/${LAST}`]: ESSENCE }
  await widgets.create({ metadata: { name: 'v', namespace, annotations, finalizers: ['own.example.com/fin'] } }, asKopf)
  const widget = await widgets.create({ metadata: { name: 'w', namespace }, spec: {} })
  await widgets.subresource('status').patch(widget, { status: { own: { last: ESSENCE.trim(), progress: {} } } }, asKopf)
  await run(fromKopf())
  await expect
    .poll(async () => (await warnings('CannotHandle')).map((message) => /fromKopf\(.*?\}\)/.exec(message)[0]))
    .toEqual([
      "fromKopf({ finalizer: 'own.example.com/fin' })",
      "fromKopf({ storage: { progressField: 'status.own.progress', lastHandledField: 'status.own.last' } })",
    ])
  await flush()
  expect(calls).toEqual([])
})
