import { WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { BRIEF, fleet, isLeaseCall, LASTING, overlapsIn } from './fleet.ts'

const BACKGROUND = `
  operator.on.timer('${WIDGETS}', { id: 'rotate', interval: '250ms' }, ({ name }) => note(me + ' ticks ' + name))
  operator.on.event('${WIDGETS}', 'hear', async ({ name }) => { note(me + ' hears ' + name); await pause(20) })
  operator.on.daemon('${WIDGETS}', 'guard', async ({ name, sleep }) => {
    note(me + ' begins ' + name)
    await sleep('1h')
    await pause(50)
    note(me + ' ends ' + name)
  })`

/** Who has written to the ledger, with repeats in a row left out. */
const turnsIn = (entries) =>
  entries.map(({ replica }) => replica).filter((replica, index, all) => replica !== all[index - 1])

test('after a handover amid events the old replica runs nothing, and each object has one daemon; and so on the way back', async () => {
  const { start, createMany, edit, namesOf, entries } = await fleet(BACKGROUND, { peering: LASTING })
  await createMany(100)
  await start('deployed')
  await expect.poll(() => namesOf('ticks', 'deployed').size).toBe(100)
  const flow = { isOn: true }
  const editing = (async () => {
    for (let count = 0; flow.isOn; count++) await edit(`w${count % 100}`, { count })
  })()
  const laptop = await start('laptop', ['--dev'])
  for (const what of ['ticks', 'hears', 'begins']) await expect.poll(() => namesOf(what, 'laptop').size).toBe(100)
  laptop.kill('SIGINT')
  expect(await laptop.ended).toBe(0)
  await expect.poll(() => entries().filter(({ what }) => what === 'begins')).toHaveLength(300)
  flow.isOn = false
  await editing
  expect([turnsIn(entries()), overlapsIn(entries())]).toEqual([['deployed', 'laptop', 'deployed'], []])
})

describe('a leader', () => {
  const HOLDING = `
    operator.on.timer('${WIDGETS}', { id: 'rotate', interval: '50ms' }, ({ name }) => note(me + ' ticks ' + name))
    operator.on.daemon('${WIDGETS}', { id: 'guard', abortAfter: '1h' }, async (context) => {
      const { name, signal, patch } = context
      note(me + ' begins ' + name)
      for (let count = 0; !signal.aborted; count++) {
        patch.merge({ status: { count } })
        await pause(50, null, { signal }).catch(() => {})
        if (me !== 'a' || signal.aborted || !existsSync('suspend') || context.memo.hasSlept) continue
        context.memo.hasSlept = true
        // A write that is on its way is not fenced, so the process stops itself when there is none.
        while (context.status.count !== count && !signal.aborted) await pause(10)
        process.kill(process.pid, 'SIGSTOP')
      }
      note(me + ' ends ' + name)
    })`

  async function pair() {
    const cluster = await fleet(HOLDING, { peering: BRIEF, events: false })
    await cluster.create('w')
    const [leader, standby] = [await cluster.start('a'), await cluster.start('b')]
    await expect.poll(() => cluster.namesOf('ticks', 'a').size).toBe(1)
    return { ...cluster, leader, standby }
  }

  test('that cannot renew aborts its work before the Lease can be taken, and serves again as a standby', async () => {
    const { leader, standby, namesOf, entries, note } = await pair()
    const blocked = leader.proxy.inject(isLeaseCall, { type: 'cut' })
    await expect.poll(() => namesOf('ticks', 'b').size).toBe(1)
    blocked.remove()
    await leader.logs('Standing by')
    standby.kill('SIGKILL')
    await standby.ended
    note('b died')
    await expect.poll(() => turnsIn(entries())).toEqual(['a', 'b', 'a'])
    expect(overlapsIn(entries())).toEqual([])
  })

  test('that wakes after its Lease has expired starts no handler and no write', async () => {
    const { leader, namesOf, entries, open } = await pair()
    open('suspend')
    await expect.poll(() => namesOf('ticks', 'b').size).toBe(1)
    const writes = () => leader.proxy.count((request) => request.kind === 'write' && !isLeaseCall(request))
    const [before, from] = [writes(), entries().length]
    leader.kill('SIGCONT')
    await leader.logs('Standing by')
    const late = () =>
      entries()
        .slice(from)
        .filter(({ replica }) => replica === 'a')
        .map(({ what }) => what)
    await expect.poll(late).toEqual(['ends'])
    expect(writes()).toBe(before)
  })

  test('keeps its Lease behind a rate limit, a backlog and a renewal that hangs', async () => {
    const options = { peering: BRIEF, client: { rateLimit: { perSecond: 5 } } }
    const { start, createMany, namesOf, lease } = await fleet(
      `operator.on.create('${WIDGETS}', 'make', ({ name }) => note(me + ' makes ' + name))`,
      options,
    )
    await createMany(1000)
    const [leader] = [await start('a'), await start('b')]
    const { spec } = await lease()
    const isRenewal = ({ method, path }) => method === 'PATCH' && path.endsWith('/leases/cli.example.com')
    const stalled = leader.proxy.inject(isRenewal, { type: 'delay', ms: 60_000 }, { times: 1 })
    const target = leader.proxy.count(isRenewal) + 16
    await expect.poll(() => leader.proxy.count(isRenewal)).toBeGreaterThan(target)
    expect((await lease()).spec).toMatchObject({ holderIdentity: spec.holderIdentity, acquireTime: spec.acquireTime })
    expect([
      stalled.hits,
      namesOf('makes', 'a').size > 0,
      namesOf('makes').size < 1000,
      namesOf('makes', 'b').size,
    ]).toEqual([1, true, true, 0])
    expect(leader.stderr).not.toContain('Lost')
  })
})

test('a standby that stops leaves the Lease alone; a leader that stops drains first, and then releases it', async () => {
  const { start, create, entries, lease, open, read } = await fleet(
    `operator.on.create('${WIDGETS}', 'make', async ({ name, patch }) => {
      note(me + ' begins ' + name)
      while (!existsSync('go')) await pause(10)
      patch.merge({ status: { count: 1 } })
      note(me + ' ends ' + name)
    })
    operator.on.resume('${WIDGETS}', 'attach', ({ name }) => note(me + ' resumes ' + name))`,
    { peering: LASTING },
  )
  const [leader, first] = [await start('a'), await start('b')]
  await create('w')
  await expect.poll(entries).toHaveLength(1)
  const { holderIdentity } = (await lease()).spec
  first.kill('SIGTERM')
  expect(await first.ended).toBe(0)
  expect(first.proxy.count(({ kind, path }) => kind === 'write' && !/-replica-|selfsubjectreviews/.test(path))).toBe(0)

  await start('c')
  leader.kill('SIGTERM')
  await leader.logs('Stopping.')
  const { renewTime } = (await lease()).spec
  await expect
    .poll(async () => (await lease()).spec)
    .toMatchObject({ holderIdentity, renewTime: expect.not.stringContaining(renewTime) })
  open('go')
  expect(await leader.ended).toBe(0)
  await expect
    .poll(() => entries().map(({ replica, what }) => `${replica} ${what}`))
    .toEqual(['a begins', 'a ends', 'c resumes'])
  expect((await read('w')).status).toEqual({ count: 1 })
})

test.each(['up', 'down'])(
  'with the API server %s, a stop ends at its deadline, names the stuck daemon, and cleans up',
  async (server) => {
    const { start, create, entries, read, lease } = await fleet(
      `operator.on.daemon('${WIDGETS}', 'stubborn', async () => { for (;;) await pause(100) })
    operator.on.create('${WIDGETS}', 'make', async ({ name, patch, signal }) => {
      note(me + ' begins ' + name)
      while (!signal.aborted) await pause(10)
      await pause(2000)
      patch.merge({ status: { count: 1 } })
    })
    operator.on.cleanup('close', () => note(me + ' cleans up'))`,
      { shutdownGrace: '5s' },
    )
    const only = await start('a')
    await create('w')
    await expect.poll(entries).toHaveLength(1)
    only.proxy.stallOpen('watch')
    if (server === 'down') await only.proxy.stop()
    only.kill('SIGTERM')
    expect(await only.ended).toBe(1)
    expect(only.stderr).toContain("'stubborn' is still running on Widget")
    expect([entries().at(-1).what, (await read('w')).status?.count]).toEqual([
      'cleans',
      server === 'up' ? 1 : undefined,
    ])
    // The daemon ran to the last, so the Lease is left to expire.
    expect((await lease()).spec.holderIdentity).not.toBe('')
  },
)

test('keelson freeze returns once nothing runs, and keelson resume ends it', async () => {
  const { start, create, namesOf, entries, command, namespace } = await fleet(BACKGROUND, { peering: LASTING })
  const target = ['cli.example.com', '-n', namespace]
  expect(await command('freeze', ...target, '--for', '1h')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('There is no Lease'),
  })
  await create('w')
  const only = await start('a')
  await expect.poll(() => namesOf('begins').size).toBe(1)
  expect(await command('freeze', ...target, '--for', '1h', '-m', 'moving etcd')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('is frozen until'),
  })
  expect([entries().at(-1).what, only.stderr]).toEqual(['ends', expect.stringContaining('(moving etcd)')])
  expect((await command('resume', ...target)).stdout).toBe('cli.example.com resumes.\n')
  await expect.poll(() => entries().filter(({ what }) => what === 'begins')).toHaveLength(2)
})
