// If a create handler has run, the delete handlers run too, or a warning says that they did not.

import { defineResource } from 'keelson'
import { ownPlane, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { FINALIZER, NAME, rig, stateKeyOf } from './rig.ts'

const map = (name, namespace) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace } })

async function world(more = () => {}, options = {}) {
  // An operator that serves all namespaces would act on the objects of other tests.
  const context = await rig(options.namespaces ? await ownPlane() : undefined)
  const { start, calls, events, admin, logger } = context
  const far = await context.addNamespace()
  const maps = admin.resource('v1/configmaps')
  const register = (on, operator) => {
    on.create(WIDGETS, 'make', () => void calls.push('create'))
    on.generate(
      WIDGETS,
      { id: 'maps', condition: 'Ready', otherNamespaces: true, kinds: ['v1/configmaps'] },
      ({ spec }) => ({
        children: [map('near'), spec.isSmall !== true && map('far', far)],
      }),
    )
    more(on, context, operator)
  }
  const run = (extra) => start(register, { monitoring: { port: 0, address: '127.0.0.1' }, ...options, ...extra })
  const operator = await run()
  return {
    ...context,
    far,
    run,
    operator,
    farChild: () => maps.find('far', { namespace: far }),
    nearChild: () => maps.find('near', { namespace: context.namespace }),
    ready: async (spec) => {
      await context.create('w', spec)
      return context.widgets.waitFor('w', 'Ready', { namespace: context.namespace })
    },
    /** The warning must be in an Event, in the log and in the metric. */
    expectWarning: async (reason, pattern, running = operator) => {
      const posted = async () =>
        (await events()).filter((event) => event.reason === 'CleanupSkipped').map(({ message }) => message)
      await expect.poll(posted).toEqual([expect.stringMatching(pattern)])
      expect(JSON.stringify(logger.lines)).toMatch(pattern)
      const metrics = await (await fetch(`http://127.0.0.1:${running.health().ports.monitoring}/metrics`)).text()
      expect(metrics).toMatch(new RegExp(`^keelson_cleanups_skipped_total{.*reason="${reason}"} 1$`, 'm'))
    },
  }
}

const cleanup = (on, { calls }) => on.delete(WIDGETS, 'end', () => void calls.push('delete'))

describe('a DELETE that is in admission while the finalizer is written', () => {
  /** Holds the DELETE in a webhook until the operator has handled the object. The server then ignores the finalizer. */
  async function race(register) {
    const context = await world(register)
    const { start, create, annotate, remove, widgets, namespace } = context
    const [arrived, handled] = [Promise.withResolvers(), Promise.withResolvers()]
    let probes = 0
    await start(
      (on) =>
        on.validate(WIDGETS, { id: 'hold', operations: ['DELETE'] }, async ({ dryRun }) => {
          if (dryRun) probes++
          else {
            arrived.resolve()
            await handled.promise
          }
        }),
      { name: `gate-${namespace}.example.com`, webhooks: { managed: true, port: 0 } },
    )
    await create('w', {}, { annotations: { [`${NAME}/paused`]: 'true' } })
    await expect.poll(() => widgets.delete('w', { namespace, dryRun: true }).then(() => probes)).toBeGreaterThan(0)
    const deletion = remove('w')
    await arrived.promise
    await annotate('w', 'paused', null)
    expect((await widgets.waitFor('w', 'Ready', { namespace })).metadata.finalizers).toEqual([FINALIZER])
    handled.resolve()
    await deletion
    expect(await context.read('w')).toBeUndefined()
    return context
  }

  test('is followed by the delete handlers, and by the deletion of the far children', async () => {
    const { calls, farChild, events } = await race((on, context) =>
      on.delete(WIDGETS, 'end', ({ metadata }) => void context.calls.push(`delete ${metadata.finalizers}`)),
    )
    await expect.poll(farChild).toBeUndefined()
    // The finalizer on the last body shows that the server did not wait for it.
    expect(calls).toEqual(['create', `delete ${FINALIZER}`])
    expect((await events()).filter(({ reason }) => reason === 'CleanupSkipped')).toEqual([])
  })

  test('is followed by a warning if a delete handler fails', async () => {
    const { expectWarning } = await race((on) => on.delete(WIDGETS, 'end', () => Promise.reject(new Error('busy'))))
    await expectWarning('failed', /'end' cannot be retried.*busy/)
  })

  test('is followed by a warning if a delete handler reaches a wait', async () => {
    const { expectWarning } = await race((on) => on.delete(WIDGETS, 'end', ({ wait }) => wait.sleep('grace', '1h')))
    await expectWarning('failed', /'end' cannot be retried.*It has reached a wait/)
  })
})

test('a finalizer that someone removes from a stuck deletion causes a warning that names the handler and the children', async () => {
  const { ready, remove, edit, state, far, expectWarning, calls } = await world((on, context) =>
    on.delete(
      WIDGETS,
      { id: 'end', backoff: '1h' },
      () => (context.calls.push('delete'), Promise.reject(new Error('busy'))),
    ),
  )
  await ready()
  await remove('w')
  await expect.poll(async () => (await state('w')).delete?.end.work.attempts).toBe(1)
  await edit('w', undefined, { finalizers: null })
  await expectWarning('finalizer-removed', new RegExp(`'end' has not succeeded.*ConfigMap in .*${far}`))
  expect(calls).toEqual(['create', 'delete'])
})

test('an ordinary deletion causes no warning', async () => {
  const { ready, remove, gone, create, created, logger, calls } = await world(cleanup)
  await ready()
  await remove('w')
  await gone('w')
  await create('w')
  await created('w')
  expect([calls, logger.lines.filter((line) => /^(warn|error).*cleanup/i.test(line))]).toEqual([
    ['create', 'delete', 'create'],
    [],
  ])
})

test('skip-cleanup releases the object at once, although a delete handler ignores its signal', async () => {
  const blocked = Promise.withResolvers()
  const { ready, remove, annotate, gone, calls, far, expectWarning } = await world((on, context) =>
    on.delete(WIDGETS, 'end', () => (context.calls.push('delete'), blocked.promise)),
  )
  await ready()
  await remove('w')
  await expect.poll(() => calls).toContain('delete')
  await annotate('w', 'skip-cleanup', 'true')
  await gone('w')
  await expectWarning('override', new RegExp(`skip-cleanup. Children .* left behind: .*${far}`))
  blocked.resolve()
})

test.each([
  ['an invalid spec', { spec: { size: 'many' } }],
  ['the pause annotation', { spec: { size: 1 }, annotations: { [`${NAME}/paused`]: 'true' } }],
])('a replacement with %s gets back both the state and the finalizer', async (_, { spec, annotations }) => {
  const { start, create, created, widgets, namespace, read } = await rig()
  const Widget = defineResource({
    group: 'test.example.com',
    version: 'v1',
    kind: 'Widget',
    spec: z.object({ size: z.number() }),
  })
  await start((on) => (on.create(Widget, 'make', () => {}), on.delete(Widget, 'end', () => {})))
  await create('w', { size: 1 })
  await created('w')
  const { resourceVersion } = (await read('w')).metadata
  await widgets.replace({ metadata: { name: 'w', namespace, annotations, resourceVersion }, spec })
  await created('w')
  expect((await read('w')).metadata.finalizers).toEqual([FINALIZER])
})

describe('without its inventory', () => {
  test('a deleted parent still loses the children of the kinds that its handler names, and a warning says what is unsure', async () => {
    const { ready, edit, remove, gone, farChild, expectWarning, calls } = await world(cleanup, { namespaces: 'all' })
    const body = await ready()
    await edit('w', undefined, { annotations: { [stateKeyOf(body)]: '{"v":1,"obj' } })
    await remove('w')
    await gone('w')
    expect([await farChild(), calls]).toEqual([undefined, ['create', 'delete']])
    await expectWarning('state-lost', /without its stored state/)
  })

  test('a parent that was replaced while the operator was down still has its dropped children pruned', async () => {
    const { ready, operator, run, widgets, namespace, read, farChild, nearChild } = await world(undefined, {
      namespaces: 'all',
    })
    await ready()
    await operator.stop()
    const { resourceVersion } = (await read('w')).metadata
    await widgets.replace({ metadata: { name: 'w', namespace, resourceVersion }, spec: { isSmall: true } })
    await run()
    await expect.poll(farChild).toBeUndefined()
    expect(await nearChild()).toBeDefined()
  })

  test('a restored parent names the old children that it may leave behind', async () => {
    const { ready, operator, run, edit, remove, create, far, expectWarning } = await world()
    const { metadata } = await ready()
    await operator.stop()
    await edit('w', undefined, { finalizers: null })
    await remove('w')
    await create('w', { isSmall: true }, { annotations: metadata.annotations })
    await expectWarning(
      'restored',
      new RegExp(`parent=${metadata.uid} may be left behind: .*${far}`),
      await run({ onRestore: 'adopt' }),
    )
  })
})
