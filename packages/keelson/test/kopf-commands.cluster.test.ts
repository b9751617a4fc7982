// The preview of a takeover, and the way back. `npm run interop` has a real Kopf judge both.

import { WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { isolatedWorkbenches, workbench } from './project.ts'

const isolatedWorkbench = isolatedWorkbenches()

const KOPFS = 'kopf.zalando.org/KopfFinalizerMarker'
const LAST = 'kopf.zalando.org/last-handled-configuration'
const SUCCESS = '{"started":null,"purpose":"create","retries":1,"success":true}'
const handled = (spec, prefix = 'kopf.zalando.org') => ({
  annotations: { [`${prefix}/last-handled-configuration`]: `${JSON.stringify({ spec })}\n` },
})

const HANDLERS = `operator.on.create('${WIDGETS}', { id: 'make', formerly: 'create_fn' }, ({ name }) => note('make ' + name))
  operator.on.create('${WIDGETS}', 'finish', ({ spec }) => { if (spec.fails) throw new Error('not yet') })
  operator.on.update('${WIDGETS}', 'sync', () => {})
  operator.on.delete('${WIDGETS}', 'drop', () => {})`
const successor = (options) => `
  import { createOperator } from '${new URL('../dist/index.js', import.meta.url).href}'
  import { fromKopf } from '${new URL('../dist/kopf.js', import.meta.url).href}'
  const operator = createOperator({ ...JSON.parse(process.env.OPTIONS), migrate: fromKopf(${JSON.stringify(options)}) })
  const note = () => {}
  ${HANDLERS}
  export default operator`

test('check-kopf says what would happen to each object, writes nothing, and fails on a repeated or held creation', async () => {
  const files = { 'next.ts': successor({}), 'beside.ts': successor({ ignorePrefixes: ['other.example.com'] }) }
  const { create, keelson, proxy, namespace } = await workbench(HANDLERS, files)
  await create('edited', { size: 2 }, handled({ size: 1 }))
  await create('fresh')
  await create('halfway', {}, { annotations: { 'kopf.zalando.org/create_fn': SUCCESS } })
  const { annotations } = handled({ size: 1 })
  await create('rests', { size: 1 }, { annotations: { ...annotations, 'kopf.zalando.org/gone_fn': SUCCESS } })
  await create('theirs', { size: 1 }, handled({ size: 1 }, 'other.example.com'))

  const { code, stdout } = await keelson('check-kopf', 'next.ts')
  expect([code, stdout.replaceAll(`Widget ${namespace}/`, '').split('\n')]).toEqual([
    1,
    [
      'edited: unfinished',
      '  Would run: update sync',
      'fresh: would be created as new',
      '  Would run: create make, create finish',
      'halfway: unfinished',
      '  Would run: create finish',
      'rests: handled',
      '  Records that match no handler: kopf.zalando.org/gone_fn',
      'theirs: would be held',
      expect.stringContaining("ignorePrefixes: ['other.example.com']"),
      '5 objects: 1 handled, 2 unfinished, 1 would be created as new, 0 would be created again, 1 would be held, 0 matched by no handler.',
      '',
    ],
  ])
  expect((await keelson('check-kopf', 'beside.ts')).code).toBe(0)
  expect(await keelson('check-kopf')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('4 would be created again'),
  })
  expect(proxy.count('write')).toBe(0)
})

test("release --to-kopf leaves Kopf's records and finalizer, and names first what it cannot restore", async () => {
  const { create, edit, read, remove, runUntil, keelson, name, proxy } = await isolatedWorkbench(HANDLERS)
  await create('rests', { size: 1 })
  await create('edited', { size: 1 })
  await create('large', { text: 'x'.repeat(200_000) })
  await create('halfway', { fails: true })
  await create('going')
  await runUntil(/(?=([^]*handler succeeded){9})[^]*handler failed/)
  await edit('edited', { size: 2 })
  await edit('large', { text: 'short' })
  await remove('going')

  const writes = proxy.count('write')
  const { stdout } = await keelson('release', name, '--to-kopf', '--dry-run')
  expect(stdout).toMatch(/going stays as it is, because it is being deleted/)
  expect(stdout).toMatch(/large: finalizer and state. Not restored: Only a digest is left of the old spec.text/)
  expect(proxy.count('write')).toBe(writes)

  expect((await keelson('release', name, '--to-kopf', '--yes')).code).toBe(1)
  const left = async (object) => {
    const { finalizers, annotations } = (await read(object)).metadata
    return [finalizers, Object.fromEntries(Object.entries(annotations).map(([key, text]) => [key, JSON.parse(text)]))]
  }
  expect(await left('rests')).toEqual([[KOPFS], { [LAST]: { spec: { size: 1 } } }])
  expect(await left('edited')).toEqual([[KOPFS], { [LAST]: { spec: { size: 1 } } }])
  expect(await left('large')).toEqual([[KOPFS], { [LAST]: { spec: { text: '(not kept)' } } }])
  expect(await left('halfway')).toMatchObject([[KOPFS], { 'kopf.zalando.org/create_fn': { success: true } }])

  await edit('going', undefined, { annotations: { [`${name}/skip-cleanup`]: 'true' } })
  expect([(await keelson('release', name, '--to-kopf', '--yes')).code, await read('going')]).toEqual([0, undefined])
})
