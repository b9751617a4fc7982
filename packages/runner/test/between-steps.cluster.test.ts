import { defineResource } from '@keelson/schema'
import { jumpingClock, WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { FINALIZER, QUICK, rig } from './rig.ts'

async function doomed({ create, read, remove }, spec, finalizers = []) {
  await create('w', spec, { finalizers })
  await expect.poll(async () => (await read('w')).metadata.finalizers).toContain(FINALIZER)
  await remove('w')
}

/** Its first step lasts until the gate opens. */
const twoSteps =
  (calls, gate) =>
  async ({ step }) => {
    await step('first', () => (calls.push('first'), gate.promise))
    await step('second', () => calls.push('second'))
  }

test('a cleanup ends if the object has stopped matching', async () => {
  const { start, create, edit, remove, read, gone, calls } = await rig()
  const gate = Promise.withResolvers()
  await start((on) => on.delete(WIDGETS, { id: 'drop', when: ({ spec }) => !spec.retain }, twoSteps(calls, gate)))
  await create('w')
  await expect.poll(async () => (await read('w')).metadata.finalizers).toHaveLength(1)
  await remove('w')
  await expect.poll(() => calls).toEqual(['first'])
  await edit('w', { retain: true })
  gate.resolve()
  await gone('w')
  expect(calls).toEqual(['first'])
})

test('a pause holds, and the call goes on from there afterwards', async () => {
  const { start, create, annotate, created, calls, logger } = await rig()
  const gate = Promise.withResolvers()
  await start((on) => on.create(WIDGETS, 'make', twoSteps(calls, gate)))
  await create('w')
  await expect.poll(() => calls).toEqual(['first'])
  await annotate('w', 'paused', 'true')
  gate.resolve()
  await expect.poll(() => logger.at('info').join()).toContain('was interrupted')
  expect(calls).toEqual(['first'])
  await annotate('w', 'paused', null)
  await created('w')
  expect(calls).toEqual(['first', 'second'])
})

test("a cleanup with onMismatch: 'keep' goes on in the same call after a mismatch", async () => {
  const world = await rig()
  const { start, label, gone, calls, logger } = world
  const gate = Promise.withResolvers()
  const options = { id: 'drop', onMismatch: 'keep', when: ({ labels }) => !labels.other }
  await start((on) => on.delete(WIDGETS, options, twoSteps(calls, gate)))
  await doomed(world)
  await expect.poll(() => calls).toEqual(['first'])
  await label('w', { other: 'yes' })
  gate.resolve()
  await gone('w')
  expect(calls).toEqual(['first', 'second'])
  expect(logger.lines.join()).not.toContain('was interrupted')
})

test('a create handler goes on after a mismatch', async () => {
  const { start, create, edit, calls } = await rig()
  const gate = Promise.withResolvers()
  await start((on) => on.create(WIDGETS, { id: 'make', when: ({ spec }) => !spec.other }, twoSteps(calls, gate)))
  await create('w')
  await expect.poll(() => calls).toEqual(['first'])
  await edit('w', { other: true })
  gate.resolve()
  await expect.poll(() => calls, { timeout: 5000 }).toEqual(['first', 'second'])
})

test("a cleanup's own patch does not hide someone's later retain", async () => {
  const world = await rig()
  const { start, edit, gone, calls } = world
  const gate = Promise.withResolvers()
  const options = { id: 'drop', field: 'spec.server', when: ({ spec }) => !spec.retain }
  await start((on) =>
    on.delete(WIDGETS, options, async ({ step, patch }) => {
      await step('server', () => patch.merge({ spec: { server: null } }))
      await step('backup', () => (calls.push('backup'), gate.promise))
      await step('destroy', () => calls.push('destroy'))
    }),
  )
  await doomed(world, { server: 'a' })
  await expect.poll(() => calls).toEqual(['backup'])
  await edit('w', { retain: true })
  gate.resolve()
  await gone('w')
  expect(calls).toEqual(['backup'])
})

test.each([
  ['field', { field: 'spec.server' }],
  ['value', { field: 'spec.server', value: 'a' }],
  ['when', { when: ({ spec }) => spec.server }],
  ['when, which then throws', { when: ({ spec }) => spec.server.length }],
])('a cleanup that clears what its filter asks about is retried to its end: %s', async (_, filter) => {
  const world = await rig()
  const { start, gone, calls, logger } = world
  await start((on) =>
    on.delete(WIDGETS, { id: 'drop', ...filter, ...QUICK }, async ({ step, patch, retry }) => {
      await step('server', () => patch.merge({ spec: { server: null } }))
      await step('dns', () => {
        if (retry === 0) throw new Error('busy')
        calls.push('dns')
      })
    }),
  )
  await doomed(world, { server: 'a' })
  await gone('w')
  expect(calls).toEqual(['dns'])
  expect(logger.at('warn').join()).toContain('Its patch is dropped')
})

test("a cleanup's other patches are written with their steps, and one that fails its filter with its success", async () => {
  const world = await rig()
  const { start, read, calls } = world
  const look = async () => calls.push((await read('w')).spec)
  await start((on) =>
    on.delete(WIDGETS, { id: 'drop', field: 'spec.server' }, async ({ step, patch }) => {
      await step('note', () => patch.merge({ spec: { note: 'begun' } }))
      await step('server', () => patch.merge({ spec: { server: null } }))
      await step('look', look)
    }),
  )
  await doomed(world, { server: 'a' }, ['example.com/other'])
  await expect.poll(async () => (await read('w')).metadata.finalizers).toEqual(['example.com/other'])
  expect([calls, (await read('w')).spec]).toEqual([[{ server: 'a', note: 'begun' }], { note: 'begun' }])
})

test.each([
  ['the handler', (work) => work],
  [
    'a step around it',
    (work) =>
      ({ step }) =>
        step('all', work),
  ],
])('a step that a pause has held back runs later, even if %s catches the error', async (_, wrap) => {
  const world = await rig()
  const { start, annotate, gone, calls, logger } = world
  const gate = Promise.withResolvers()
  const work = async ({ step }) => {
    await step('first', () => (calls.push('first'), gate.promise))
    await Promise.allSettled(['a', 'b'].map((id) => step(id, () => calls.push(id))))
  }
  await start((on) => on.delete(WIDGETS, 'drop', wrap(work)))
  await doomed(world)
  await expect.poll(() => calls).toEqual(['first'])
  await annotate('w', 'paused', 'true')
  gate.resolve()
  await expect.poll(() => logger.at('info').join()).toMatch(/was interrupted|succeeded/)
  await annotate('w', 'paused', null)
  await gone('w')
  expect(calls).toEqual(['first', 'a', 'b'])
})

test("others' edits to the spec give a cleanup a new call before its next step, and its own do not", async () => {
  const world = await rig()
  const { start, edit, label, gone, calls } = world
  await start((on) =>
    on.delete(WIDGETS, 'drop', async ({ spec, step, patch }) => {
      calls.push(spec.size)
      await step('own', () => patch.merge({ spec: { size: 2 } }))
      await step('label', () => label('w', { a: 'b' }).then(() => {}))
      await step('others', () => edit('w', { size: 3 }).then(() => {}))
      await step('last', () => calls.push(`last ${spec.size}`))
    }),
  )
  await doomed(world, { size: 1 })
  await gone('w')
  expect(calls).toEqual([1, 3, 'last 3'])
})

test.each([
  ['a filter', { when: ({ spec }) => !spec.retain }],
  ['the handler', {}],
])('a veto that a late watch has not shown reaches %s before a retry', async (_, filter) => {
  const world = await rig()
  const { start, edit, state, gone, calls, proxy } = world
  const clock = jumpingClock()
  let attempts = 0
  const operator = await start(
    (on) => {
      // It lets the test wake the object without the watch.
      on.reconcile(WIDGETS, 'idle', () => {})

      on.delete(WIDGETS, { id: 'drop', backoff: '1h', ...filter }, ({ spec }) => {
        if (++attempts === 1) throw new Error('busy')
        if (!spec.retain) calls.push('dropped')
      })
    },
    { clock },
  )
  await doomed(world)
  await expect.poll(async () => (await state('w'))?.delete?.drop.work.retryAt).toBeDefined()
  proxy.stallOpen('watch')
  await edit('w', { retain: true })
  clock.jump(3_600_000)
  operator.enqueue(WIDGETS, { name: 'w', namespace: world.namespace })
  await gone('w')
  expect(calls).toEqual([])
})

test("a veto that a late watch has not shown holds back a cleanup's first step", async () => {
  const world = await rig()
  const { start, edit, gone, calls, proxy } = world
  await start((on) =>
    on.delete(WIDGETS, 'drop', async ({ spec, step }) => {
      proxy.stallOpen('watch')
      await edit('w', { retain: true })
      if (!spec.retain) await step('drop', () => calls.push('dropped'))
    }),
  )
  await doomed(world)
  await gone('w')
  expect(calls).toEqual([])
})

test('a cleanup is told of a spec that does not parse, and a concurrency key that throws on it blocks nothing', async () => {
  const world = await rig()
  const { start, create, read, edit, remove, gone, calls } = world
  const spec = z.object({ size: z.number().transform((size) => ({ gb: { size } })) })
  const Widget = defineResource({ group: 'test.example.com', version: 'v1', kind: 'Widget', spec })
  const concurrency = { key: ({ spec: { size } }) => String(size.gb.size), limit: 1 }
  await start((on) => on.delete(Widget, { id: 'drop', concurrency }, ({ specProblem }) => calls.push(specProblem)))
  await doomed(world, { size: 1 })
  await gone('w')
  await create('w', { size: 1 })
  await expect.poll(async () => (await read('w')).metadata.finalizers).toHaveLength(1)
  await edit('w', { size: 'one' })
  await remove('w')
  await gone('w')
  expect(calls).toEqual([undefined, expect.stringContaining('spec.size')])
})

test('a cleanup that is always edited before its step backs off, and says why', async () => {
  const world = await rig()
  const { start, edit, flush, calls, logger } = world
  await start((on) =>
    on.delete(WIDGETS, { id: 'drop', backoff: '1h' }, async ({ step }) => {
      await edit('w', { stamp: calls.push('call') })
      await step('drop', () => calls.push('drop'))
    }),
  )
  await doomed(world)
  await expect.poll(() => logger.at('error').join()).toContain('The spec keeps changing')
  await flush()
  expect(calls).toEqual(Array(4).fill('call'))
})

test('a cleanup that backs off from edits holds up no sibling, and obeys the retry annotation', async () => {
  const world = await rig()
  const { start, edit, annotate, gone, calls, logger } = world
  let [isEditing, mayFinish, siblingEnded] = [true, false, false]
  await start((on) => {
    on.delete(WIDGETS, { id: 'drop', backoff: '1h' }, async ({ step }) => {
      if (isEditing) await edit('w', { stamp: calls.push('call') })
      await step('drop', () => calls.push('drop'))
    })
    on.delete(WIDGETS, { id: 'sibling', ...QUICK }, () => {
      if (!mayFinish) throw new Error('Not yet.')
      siblingEnded = true
    })
  })
  await doomed(world)
  await expect.poll(() => logger.at('error').join()).toContain('The spec keeps changing')
  ;[isEditing, mayFinish] = [false, true]
  await expect.poll(() => siblingEnded).toBe(true)
  expect(calls).toEqual(Array(4).fill('call'))
  await annotate('w', 'retry', '1')
  await gone('w')
  expect(calls.slice(4)).toEqual(['drop'])
})

test.each([
  ['goes', { when: ({ spec }) => !spec.retain }, { retain: true }, { finalizers: null }],
  ['goes, with no filter', {}, { retain: true }, { finalizers: null }],
  ["leaves the watch's selector", { labels: { wipe: 'yes' } }, {}, { labels: null }],
])('a veto reaches an optional cleanup whose object then %s', async (_, filter, veto, leaving) => {
  const { start, create, remove, edit, calls } = await rig()
  const gate = Promise.withResolvers()
  const seen = []
  let ended = 0
  await start((on, operator) => {
    operator.use(({ kind }, next) => next().finally(() => (ended += Number(kind === 'delete'))))
    on.event(WIDGETS, { id: 'see', labels: filter.labels }, ({ spec }) => seen.push(spec))
    on.delete(WIDGETS, { id: 'drop', optional: true, ...filter }, async ({ spec, step }) => {
      await step('backup', () => (calls.push('backup'), gate.promise))
      if (!spec.retain) await step('drop', () => calls.push('drop'))
    })
  })
  await create('w', {}, { finalizers: ['example.com/other'], labels: { wipe: 'yes' } })
  await remove('w')
  await expect.poll(() => calls).toEqual(['backup'])
  await edit('w', veto)
  await expect.poll(() => seen.at(-1)).toEqual(veto)
  await edit('w', undefined, leaving)
  gate.resolve()
  await expect.poll(() => ended).toBeGreaterThan(0)
  expect(calls).not.toContain('drop')
})
