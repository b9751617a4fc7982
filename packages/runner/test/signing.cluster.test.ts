import { child } from '@keelson/apply'
import { fromKopf } from 'keelson/kopf'
import { WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { conditionOf, FINALIZER, NAME, QUICK, rig, stateKeyOf, stateOf } from './rig.ts'

const [OLD, NEW] = ['the-first-signing-key', 'the-second-signing-key']
const STRICT = { signing: { keys: [OLD] } }
const MARK = `${NAME}/keelson-child`
const map = (name, namespace) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace },
  data: { a: 'b' },
})

async function world() {
  const context = await rig()
  const { start, calls, read, edit, events, admin, namespace } = context
  const maps = admin.resource('v1/configmaps')
  const far = await context.addNamespace()
  const register = (on) => {
    on.create(WIDGETS, 'make', ({ name, restored }) => void calls.push(`create ${name}${restored ? ' restored' : ''}`))
    on.update(
      WIDGETS,
      { id: 'move', field: 'spec.db' },
      ({ name, before }) => void calls.push(`drop ${name} ${before}`),
    )
    on.delete(WIDGETS, 'end', ({ name }) => void calls.push(`delete ${name}`))
    on.generate(WIDGETS, { id: 'maps', condition: 'Ready', otherNamespaces: true, ...QUICK }, ({ name, spec }) => ({
      children: [map(name), child(map(`${name}-far`, far), { hold: spec.hold === true })],
    }))
  }
  const text = async (name = 'w') => {
    const body = await read(name)
    return body.metadata.annotations?.[stateKeyOf(body)]
  }
  const store = async (value, name = 'w') =>
    edit(name, undefined, { annotations: { [stateKeyOf(await read(name))]: value } })
  const run = (options = STRICT) => start(register, { monitoring: { port: 0, address: '127.0.0.1' }, ...options })
  return {
    ...context,
    maps,
    far,
    text,
    store,
    run,
    /** Handles the object `w` under these options, and returns the operator. */
    handled: async (options) => {
      const operator = await run(options)
      await context.create('w', { db: 'mine' })
      await context.created('w')
      await context.widgets.waitFor('w', 'Ready', { namespace })
      return operator
    },
    warnings: async (reason) =>
      (await events()).filter((event) => event.reason === reason).map(({ message }) => message),
    unsigned: async (operator) => {
      const metrics = await (await fetch(`http://127.0.0.1:${operator.health().ports.monitoring}/metrics`)).text()
      return [...metrics.matchAll(/^keelson_unsigned_objects\{.*part="(\w+)"} (\d+)/gm)].map(
        ([, part, count]) => `${part} ${count}`,
      )
    },
  }
}

const withoutSignature = (text) => JSON.stringify({ ...JSON.parse(text), signature: undefined })
const FORGERIES = [
  ['edited', (text) => text.replace('mine', 'theirs')],
  ['edited and stripped of its signature', (text) => withoutSignature(text).replace('mine', 'theirs')],
  ['truncated', (text) => text.slice(0, 40)],
]

describe('a forged state', () => {
  test.each(FORGERIES)('%s under a running operator is put back, and is not acted on', async (_, forge) => {
    const { handled, text, store, edit, calls, warnings } = await world()
    await handled()
    const genuine = await text()
    await store(forge(genuine))
    await expect.poll(() => text()).toBe(genuine)
    await expect.poll(() => warnings('StateRestored')).toHaveLength(1)
    await edit('w', { db: 'next' })
    await expect.poll(() => calls).toEqual(['create w', 'drop w mine'])
  })

  test.each(FORGERIES)(
    '%s while the operator is down holds the object until the state is restored',
    async (_, forge) => {
      const { handled, run, text, store, edit, calls, warnings } = await world()
      await (await handled()).stop()
      const genuine = await text()
      await store(forge(genuine))
      await edit('w', { db: 'next' })
      await run()
      await expect
        .poll(() => warnings('CannotHandle'))
        .toEqual([expect.stringMatching(/Cannot trust.*acceptUnsigned.*remove it/)])
      expect(calls).toEqual(['create w'])
      await store(genuine)
      await expect.poll(() => calls).toEqual(['create w', 'drop w mine'])
    },
  )

  test('is acted on without signing, which is what signing is for', async () => {
    const { handled, text, store, calls } = await world()
    await handled({})
    await store((await text()).replace('mine', 'theirs'))
    await expect.poll(() => calls).toEqual(['create w', 'drop w theirs'])
  })

  test('that is moved from another object is not acted on, and a clone is handled as new', async () => {
    const { handled, create, created, read, text, store, calls } = await world()
    await handled()
    const { annotations, finalizers } = (await read('w')).metadata
    await create('clone', { db: 'other' }, { annotations, finalizers })
    await expect
      .poll(async () => stateOf(await read('clone')))
      .toMatchObject({ object: { name: 'clone' }, created: true })
    const genuine = await text()
    await store(await text('clone'))
    await expect.poll(() => text()).toBe(genuine)
    await create('last')
    await created('last')
    expect(calls).toEqual(['create w', 'create clone', 'create last'])
  })

  test('holds a deletion too, and its removal or skip-cleanup is the way out', async () => {
    const { handled, run, create, created, text, store, remove, annotate, gone, read, calls, warnings } = await world()
    const operator = await handled()
    await create('v', { db: 'mine' })
    await created('v')
    await operator.stop()
    for (const name of ['v', 'w']) await store((await text(name)).replace('mine', 'theirs'), name)
    await remove('w')
    await run()
    await expect.poll(() => warnings('CannotHandle')).toHaveLength(2)
    expect((await read('w')).metadata.finalizers).toEqual([FINALIZER])
    await annotate('w', 'skip-cleanup', 'true')
    await gone('w')
    await store(null, 'v')
    await expect.poll(() => calls).toEqual(['create w', 'create v', 'create v'])
  })

  test("in the form of Kopf's records holds the object, unless unsigned state is accepted", async () => {
    const { run, create, created, calls, warnings } = await world()
    const annotations = { 'kopf.zalando.org/last-handled-configuration': '{"spec":{"db":"theirs"}}' }
    await create('w', { db: 'mine' }, { annotations })
    const strict = await run({ ...STRICT, migrate: fromKopf() })
    await expect.poll(() => warnings('CannotHandle')).toEqual([expect.stringContaining('records of Kopf')])
    await strict.stop()
    expect(calls).toEqual([])
    await run({ signing: { keys: OLD, acceptUnsigned: true }, migrate: fromKopf() })
    await created('w')
    await expect.poll(() => calls).toEqual(['drop w theirs'])
  })
})

test('a forged mark makes no child, even with a right proof', async () => {
  const { handled, maps, far, remove, gone, read, warnings } = await world()
  await handled()
  const { createHmac } = await import('node:crypto')
  const { uid } = (await read('w')).metadata
  const { labels, annotations } = (await maps.get('w-far', { namespace: far })).metadata
  const proof = createHmac('sha256', uid).update(`"/ConfigMap/${far}/victim"`).digest('base64url').slice(0, 22)
  const mark = JSON.stringify({ ...JSON.parse(annotations[MARK]), proof })
  await maps.create({ metadata: { name: 'victim', namespace: far, labels, annotations: { [MARK]: mark } } })
  await expect.poll(() => warnings('ChildUnsigned')).toEqual([expect.stringContaining(`${far}/victim`)])
  await remove('w')
  await gone('w')
  expect((await maps.list({ namespace: far })).items.map(({ metadata }) => metadata.name)).toEqual(['victim'])
})

describe('a genuine state opens', () => {
  /** The object is served under `last` alone: nothing repeats, and an edit and the deletion are handled. */
  async function expectWhole({ run, calls, edit, annotate, remove, gone, maps, far, read, warnings }, last) {
    await run(last)
    await annotate('w', 'paused', null)
    await edit('w', { db: 'next' })
    await expect.poll(() => calls).toEqual(['create w', 'drop w mine'])
    await expect.poll(async () => conditionOf(await read('w'))?.status).toBe('True')
    await remove('w')
    await gone('w')
    expect([(await maps.list({ namespace: far })).items, await warnings('CannotHandle')]).toEqual([[], []])
  }

  test.each([
    ['when signing is turned on', {}, { keys: NEW, acceptUnsigned: true }],
    ['after a rotation', STRICT, { keys: `${NEW}, ${OLD}\n` }],
    ['after the loss of the key', STRICT, { keys: [NEW], acceptUnsigned: true }],
  ])('%s, even for a child that is held', async (_, first, signing) => {
    const context = await world()
    const { handled, run, edit, read, unsigned } = context
    const operator = await handled(first)
    await edit('w', { hold: true })
    await expect.poll(async () => conditionOf(await read('w')).observedGeneration).toBe(2)
    await operator.stop()
    const between = await run({ signing })
    await expect.poll(() => unsigned(between)).toEqual(['state 0', 'unchecked 0', 'child 0'])
    await between.stop()
    await expectWhole(context, { signing: { keys: [NEW] } })
  })

  test("a paused object's state is signed again, and the metric counts what remains", async () => {
    const { handled, run, annotate, unsigned, create, created, text } = await world()
    await (await handled()).stop()
    const before = await text()
    await annotate('w', 'paused', 'true')
    const operator = await run({ signing: { keys: [NEW, OLD] } })
    await expect.poll(() => text()).not.toBe(before)
    await expect.poll(() => unsigned(operator)).toEqual(['state 0', 'unchecked 1'])
    // Another parent starts the watches of children, which then show the paused parent's too.
    await create('v')
    await created('v')
    await expect.poll(() => unsigned(operator)).toEqual(['state 0', 'unchecked 0', 'child 2'])
  })

  test('after a release without signing has written it, with a warning', async () => {
    const context = await world()
    const { handled, run, text, store, warnings, unsigned } = context
    await (await handled()).stop()
    // That release keeps the signature as an unknown member, whatever else it changes.
    await store(JSON.stringify({ ...JSON.parse(await text()), retried: 'x' }))
    const between = await run({ signing: { keys: OLD, acceptUnsigned: true } })
    await expect.poll(() => warnings('SignatureInvalid')).toHaveLength(1)
    await expect.poll(() => unsigned(between)).toEqual(['state 0', 'unchecked 0', 'child 0'])
    await between.stop()
    await expectWhole(context, STRICT)
  })

  test('when signing is turned off', async () => {
    const context = await world()
    await (await context.handled()).stop()
    await expectWhole(context, {})
  })

  test('after a restore, with its children, and a backup that was edited is held', async () => {
    const { handled, run, read, create, edit, remove, text, store, maps, far, calls, warnings } = await world()
    await (await handled()).stop()
    const [{ metadata, spec }, genuine] = [await read('w'), await text()]
    await edit('w', undefined, { finalizers: null })
    await remove('w')
    await create('w', spec, { annotations: metadata.annotations })
    await store(genuine.replace('mine', 'theirs'))
    await run({ ...STRICT, onRestore: 'adopt' })
    await expect.poll(() => warnings('CannotHandle')).toHaveLength(1)
    await store(genuine)
    const { uid } = (await read('w')).metadata
    await expect
      .poll(async () => (await maps.get('w-far', { namespace: far })).metadata.labels[`${NAME}/parent`])
      .toBe(uid)
    await edit('w', { db: 'next' })
    await expect.poll(() => calls).toEqual(['create w', 'drop w mine'])
  })
})
