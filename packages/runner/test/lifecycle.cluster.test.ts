import { startControlPlane } from '@keelson/control-plane'
import { crdFor, installCrd, testAccount, uniqueName, WIDGETS } from 'test-support'
import { describe, expect, onTestFinished, test } from 'vitest'
import { real, rig, stateKeyOf } from './rig.ts'

const nothing = () => {}

describe('stopping', () => {
  test('a running handler is told, and what it still finishes is stored', async () => {
    const { start, create, state, calls, proxy } = await rig()
    const operator = await start((on) => {
      on.create(
        WIDGETS,
        'first',
        ({ signal }) => new Promise((resolve) => calls.push(signal.addEventListener('abort', resolve))),
      )
      on.create(WIDGETS, 'second', () => calls.push('second'))
    })
    await create('w')
    await expect.poll(() => calls).toHaveLength(1)
    await operator.stop()
    expect((await state('w')).create).toEqual({ first: { done: true } })
    expect(calls).toHaveLength(1)
    await expect.poll(() => proxy.connections).toBe(0)
  })

  test('a handler that gives up on the signal has not failed, and runs again after the restart', async () => {
    const { start, create, calls, created } = await rig()
    const register = (on) =>
      on.create(WIDGETS, { id: 'make', retries: 1 }, ({ signal, retry }) => {
        if (calls.push(retry) === 1) return new Promise((_, reject) => signal.addEventListener('abort', reject))
        return undefined
      })
    const operator = await start(register)
    await create('w')
    await expect.poll(() => calls).toHaveLength(1)
    await operator.stop()
    await operator.start()
    await created('w')
    expect(calls).toEqual([0, 0])
  })

  test('an outcome that was waiting to be written gets a last try', async () => {
    const { start, create, state, proxy } = await rig()
    const fault = proxy.inject('write', { type: 'replace', status: 500 })
    const operator = await start((on) => on.create(WIDGETS, 'make', nothing))
    await create('w')
    await expect.poll(() => fault.hits).toBeGreaterThan(1)
    fault.remove()
    await operator.stop()
    expect(await state('w')).toMatchObject({ created: true })
  })

  test('the grace period bounds it, and what was stuck is named', async () => {
    const { start, create, calls, logger } = await rig()
    const operator = await start((on) => on.create(WIDGETS, 'hang', () => new Promise(() => calls.push('hang'))), {
      shutdownGrace: '50ms',
    })
    await create('w')
    await expect.poll(() => calls).toHaveLength(1)
    await operator.stop()
    expect(logger.at('error')).toEqual([expect.stringMatching(/'hang' is still running on Widget .*\/w/)])
  })
})

describe('naming kinds', () => {
  test('two spellings of a kind share one watch and one state', async () => {
    const { start, create, calls, created, proxy } = await rig()
    await start((on) => {
      on.create(WIDGETS, 'a', () => calls.push('a'))
      on.create('wdg', 'b', () => calls.push('b'))
    })
    await create('w')
    await created('w')
    expect([calls, proxy.count('watch')]).toEqual([['a', 'b'], 1])
  })

  test('an id repeated under another spelling, or a second version of a kind, stops the start', async () => {
    const { admin, start } = await rig()
    const both = (first, second, id) => (on) => {
      on.create(first, 'make', nothing)
      on.create(second, id, nothing)
    }
    await expect(start(both(WIDGETS, 'wdg', 'make'))).rejects.toThrow("widgets.test.example.com have the id 'make'")
    const group = `${uniqueName()}.example.com`
    await installCrd(admin, crdFor({ group, kind: 'Twin', plural: 'twins', versions: ['v1', 'v2'] }))
    await expect(start(both(`${group}/v1/twins`, `${group}/v2/twins`, 'other'))).rejects.toThrow('versions v1 and v2')
  })

  test('a CRD can come, go and come again, while other kinds are served throughout', async () => {
    const { admin, start, calls, flush, logger, namespace } = await rig()
    const group = `${uniqueName()}.example.com`
    const crd = crdFor({ group, kind: 'Guest', plural: 'guests' })
    const operator = await start((on) => {
      on.create(WIDGETS, 'make', nothing)
      on.create(`${group}/v1/guests`, 'greet', ({ name }) => calls.push(name))
    })
    for (const name of ['first', 'second']) {
      await expect
        .poll(() => operator.health().watches[1])
        .toMatchObject({ state: 'failing', error: expect.stringContaining('Install its') })
      await flush()
      await installCrd(admin, crd)
      const guests = admin.resource(`${group}/v1/guests`)
      await guests.waitFor(await guests.create({ metadata: { name, namespace } }), stateKeyOf)
      await expect.poll(() => operator.health().ready).toBe(true)
      await admin.resource('crd').delete(crd)
      await admin.resource('crd').waitFor(crd, (body) => !body)
    }
    expect(calls).toEqual(['first', 'second'])
    expect(logger.at('error')[0]).toContain(`does not serve 'guests.v1.${group}'`)
  })
})

describe('permissions', () => {
  test('a Role in one namespace is enough, without a single 403', async () => {
    const setup = await rig()
    const { start, create, remove, gone, created, proxy } = setup
    const account = await testAccount(setup, proxy.server)
    await account.grant(['get', 'list', 'watch', 'patch'])
    const operator = await start(
      (on) => {
        on.create(WIDGETS, 'make', ({ patch }) => patch.merge({ status: { count: 1 } }))
        on.delete(WIDGETS, 'drop', nothing)
      },
      { kubeconfig: account.kubeconfig },
    )
    expect(operator.health().ready).toBe(true)
    proxy.cutOpen('watch')
    await create('w')
    await created('w')
    await remove('w')
    await gone('w')
    expect(proxy.count(({ status }) => status === 403)).toBe(0)
  })

  test('a missing verb is named once, shows in health, and is picked up with no restart', async () => {
    const setup = await rig()
    const { start, create, created, logger, namespace, proxy } = setup
    const account = await testAccount(setup, proxy.server)
    await account.grant(['get', 'list', 'patch'])
    const operator = await start((on) => on.create(WIDGETS, 'make', nothing), { kubeconfig: account.kubeconfig })
    await expect.poll(() => proxy.count('watch')).toBeGreaterThan(3)
    const fix = `Grant the verb 'watch' on 'widgets' (API group 'test.example.com') with a Role in namespace '${namespace}'`
    expect(operator.health()).toMatchObject({
      ready: false,
      watches: [{ namespace, state: 'failing', error: expect.stringContaining(fix) }],
    })
    expect(logger.at('error')).toEqual([expect.stringContaining(fix)])

    await create('w')
    await account.grant(['get', 'list', 'watch', 'patch'])
    await created('w')
    await expect.poll(() => operator.health().ready).toBe(true)
  })

  test('login handlers supply the credentials in turn, and renew them when they are refused', async () => {
    const { start, create, created, calls, proxy, plane } = await rig()
    await start(
      (on) => {
        on.login('unable', nothing)
        on.login('vault', ({ rejected }) => {
          calls.push(rejected?.token)
          return { server: proxy.server, ca: plane.ca, token: rejected ? plane.token : 'stale' }
        })
        on.create(WIDGETS, 'make', nothing)
      },
      { kubeconfig: undefined },
    )
    await create('w')
    await created('w')
    expect(calls).toEqual([undefined, 'stale'])
  })

  test('a login handler with failure options is retried until they are spent', async () => {
    const { start, calls, proxy, plane } = await rig()
    const login = (retries) => (on) => {
      on.create(WIDGETS, 'make', nothing)
      on.login({ id: 'vault', retries, backoff: '10ms' }, () => {
        if (calls.push('asked') % 5 > 0) throw new Error('The vault is sealed.')
        return { server: proxy.server, ca: plane.ca, token: plane.token }
      })
    }
    await expect(start(login(1), { kubeconfig: undefined })).rejects.toThrow('The vault is sealed.')
    expect(calls.length).toBeLessThan(3)
    await start(login(9), { kubeconfig: undefined })
    expect(calls).toHaveLength(5)
  })
})

describe('outages', () => {
  test('an edit made while the watch is silently dead is handled once', async () => {
    const { start, create, calls, created, proxy, flush } = await rig()
    const operator = await start(
      (on) =>
        on.create(
          WIDGETS,
          'make',
          real(() => calls.push('make')),
        ),
      { watching: { idleTimeout: '300ms' } },
    )
    proxy.stallOpen('watch')
    await create('w')
    await created('w')
    await flush()
    expect([calls, operator.health().ready]).toEqual([['make'], true])
  })

  test('five restarts of the API server, and a restore of etcd, leave one live watch and lose nothing', async () => {
    const plane = await startControlPlane({ controllerManager: false })
    onTestFinished(() => plane.stop())
    const { start, create, edit, state, calls, created, proxy } = await rig(plane.info)
    const operator = await start((on) =>
      on.update(WIDGETS, { id: 'resize', field: 'spec.size' }, ({ before, after }) => calls.push([before, after])),
    )
    const resize = async (size) => {
      // The server answers 404 for a moment, until it has loaded its CRDs.
      await expect.poll(() => edit('w', { size })).toBeDefined()
      await expect.poll(() => state('w')).toMatchObject({ baseline: { spec: { size } } })
    }
    await create('w', { size: 0 })
    await created('w')
    for (let size = 1; size <= 4; size++) {
      await plane.restartApiServer()
      await resize(size)
    }
    const restore = await plane.snapshot()
    await resize(5)
    for (let n = 0; n < 500; n++) await edit('w', { n })
    await restore()
    await expect.poll(() => calls.at(-1)).toEqual([5, 4])
    await resize(6)

    expect(calls).toEqual([
      [0, 1],
      [1, 2],
      [2, 3],
      [3, 4],
      [4, 5],
      [5, 4],
      [4, 6],
    ])
    await expect.poll(() => operator.health().ready).toBe(true)
    expect(proxy.count(({ kind, open }) => kind === 'watch' && open)).toBe(1)
    // The watch has one connection, and each request that overlapped another has left one open.
    expect(proxy.connections).toBeLessThanOrEqual(5)
  })
})
