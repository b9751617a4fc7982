// The commands with which a person sees what an operator is doing, and answers it.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { workbench } from './project.ts'

const HANDLERS = `operator.on.create('${WIDGETS}', { id: 'make', retries: 1, timeout: '20s' }, async ({ name, wait }) => {
    if (name === 'broken' && !existsSync('mended')) throw new Error('no \\u001b[2J capacity')
    if (name === 'waits') await wait.approval('go')
    note('made ' + name)
  })
  operator.on.timer('${WIDGETS}', { id: 'backup', cron: '0 0 1 1 *' }, ({ name }) => note('backup ' + name))
  operator.on.delete('${WIDGETS}', 'drop', ({ wait }) => wait.sleep('grace', '1h'))`

test('status lists what needs attention, and approve, retry and trigger answer it', async () => {
  const { create, edit, remove, start, keelson, name, namespace, ledger, cwd } = await workbench(HANDLERS)
  for (const object of ['broken', 'fine', 'going', 'resting', 'waits']) await create(object)
  const operator = start('run', '--standalone')
  await expect.poll(() => operator.stderr.match(/handler (succeeded|failed|'make' waits)/g)).toHaveLength(5)
  await edit('resting', undefined, { annotations: { [`${name}/paused`]: 'true' } })
  await remove('going')
  await expect.poll(() => operator.stderr).toContain("'drop' waits")

  const { stdout } = await keelson('status', '--kind', 'wdg')
  expect(
    stdout
      .replaceAll(`${namespace}/`, '')
      .split('\n')
      .map((line) =>
        line
          .split(/ {2,}/)
          .join('|')
          .replace(/\|\d+s\|/, '|1s|'),
      ),
  ).toEqual([
    'OBJECT|STATE|FOR|HANDLER|WHY',
    'Widget broken|failed|1s|create make|no|[2J capacity',
    expect.stringMatching(/^Widget going\|waiting\|1s\|delete drop\|It waits for the end of 'grace' at \d/),
    `Widget resting|paused|1s|-|It has the annotation ${name}/paused.`,
    "Widget waits|waiting|1s|create make|It waits for the approval 'go'.",
    '',
  ])
  const rows = JSON.parse((await keelson('status', '-o', 'json')).stdout).filter((row) => row.namespace === namespace)
  expect(rows.map((row) => row.name)).toEqual(['broken', 'going', 'resting', 'waits'])
  expect((await keelson('explain', 'wdg/waits')).stdout).toMatch(
    /create make: waiting\n +waits for the approval 'go'[^]*Events\n +\S+Z Normal HandlerWaiting/,
  )
  expect((await keelson('explain', 'wdg/fine')).stdout).toMatch(
    /timer backup: .*\n +next run: \d+-01-01T00:00:00.000Z \(in /,
  )

  expect(await keelson('approve', 'wdg/waits', 'og')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("It waits for 'go'."),
  })
  writeFileSync(join(cwd, 'mended'), '')
  for (const args of [
    ['approve', 'wdg/waits', 'go'],
    ['retry', 'wdg', 'broken'],
    ['trigger', 'wdg/fine', 'backup'],
  ])
    expect((await keelson(...args)).code).toBe(0)
  await expect.poll(() => ledger().slice(3)).toEqual(['made waits', 'made broken', 'backup fine'])
})

test('explain shows the waits that are over, beside the one that is pending', async () => {
  const { create, start, keelson } = await workbench(`operator.on.create('${WIDGETS}', 'make', async ({ wait }) => {
    await wait.sleep('settle', '1ms')
    await wait.approval('optional', { timeout: '1ms' }).catch(() => {})
    await wait.until('exists', { resource: '${WIDGETS}', name: 'w' }, (widget) => widget !== undefined)
    await wait.window('always', { cron: '* * * * *', lasts: '1h', timeZone: 'UTC' })
    await wait.approval('go')
    await wait.sleep('soak', '1h')
  })`)
  await create('w')
  const operator = start('run', '--standalone')
  await expect.poll(() => operator.stderr).toContain("waits for the approval 'go'")
  await keelson('approve', 'wdg/w', 'go')
  await expect.poll(() => operator.stderr).toContain("waits for the end of 'soak'")
  expect((await keelson('explain', 'wdg/w')).stdout.match(/(?<=^ {4})wait.*/gm).toSorted()).toEqual([
    'wait always: opened',
    'wait exists: met',
    'wait go: approved',
    'wait optional: timed out',
    'wait settle: over',
    expect.stringContaining("waits for the end of 'soak'"),
  ])
})

test('a call that runs long is named before its timeout, and explain says that it runs', async () => {
  const { create, start, keelson, cwd } =
    await workbench(`operator.on.create('${WIDGETS}', { id: 'make', timeout: '16s' }, async () => {
    while (!existsSync('done')) await pause(20)
  })`)
  await create('w')
  const operator = start('run', '--standalone')
  await expect.poll(() => operator.stderr).toMatch(/'make' has been running since \S+ Its timeout is 16s/)
  const explained = async () => (await keelson('explain', 'wdg/w', '-f', 'operator.ts')).stdout
  await expect.poll(explained).toMatch(/create make: running since/)
  writeFileSync(join(cwd, 'done'), '')
  await expect.poll(explained).toMatch(/create make: succeeded[^]*HandlerEnded/)
})

test('explain does not say of an object with our finalizer that no operator has seen it', async () => {
  const { create, read, start, keelson, name } = await workbench(`operator.on.delete('${WIDGETS}', 'drop', () => {})`)
  await create('w')
  start('run', '--standalone')
  await expect.poll(async () => (await read('w')).metadata.finalizers).toBeDefined()
  expect((await keelson('explain', 'wdg/w')).stdout).toContain(`${name} holds the object, and no failure`)
})

test('the commands tell of a bad schedule, an interval, a pause, and a wait that a deletion has ended', async () => {
  const { create, edit, remove, read, start, keelson, name } = await workbench(`
    operator.on.update('${WIDGETS}', { id: 'grow', field: 'spec.size', condition: 'Grown' }, ({ wait }) => wait.approval('go'))
    operator.on.timer('${WIDGETS}', { id: 'backup', cron: ({ spec }) => spec.cron, condition: 'BackedUp' }, () => {})
    operator.on.timer('${WIDGETS}', { id: 'ping', interval: '5m' }, () => {})
    operator.on.timer('${WIDGETS}', { id: 'bill', interval: '1h', durable: true }, () => {})
    operator.on.timer('${WIDGETS}', { id: 'expire', initialDelay: '3d', durable: true }, () => {})
    operator.on.delete('${WIDGETS}', 'drop', ({ wait }) => wait.approval('drop'))`)
  const reasonOf = async (wanted) => (await read('w')).status?.conditions?.find(({ type }) => type === wanted)?.reason
  const explained = async () => (await keelson('explain', 'wdg/w', '-f', 'operator.ts')).stdout
  await create('w', { size: 1, cron: 'nightly' })
  start('run', '--standalone')
  await expect.poll(() => reasonOf('BackedUp')).toBe('InvalidSchedule')
  expect((await keelson('status', '--kind', 'wdg')).stdout).toMatch(/failed .*'nightly' is not a cron expression/)
  await expect
    .poll(explained)
    .toMatch(/timer bill: .*\n +next run: \S+Z \(in [^]*timer ping: .*\n +next run: within 5m/)
  expect(await explained()).toMatch(/timer expire: .*\n +next run: \S+Z \(in [23]d/)

  await edit('w', { size: 2 })
  await expect.poll(() => reasonOf('Grown')).toBe('Waiting')
  await remove('w')
  await expect.poll(() => reasonOf('Grown')).toBe('Deleting')
  const [handlers] = (await explained()).split('\nEvents\n')
  expect(handlers).toContain('update grow: ended by the deletion')
  expect(handlers).not.toMatch(/approval 'go'|next run/)
  await edit('w', undefined, { annotations: { [`${name}/paused`]: 'true' } })
  expect((await keelson('retry', 'wdg/w')).stdout).toContain('It is paused')
})
