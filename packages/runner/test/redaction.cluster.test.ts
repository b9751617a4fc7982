import { inspect } from 'node:util'
import { failureOf, WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { rig } from './rig.ts'

const fail = (where) => {
  throw new Error(`${where} hunter2`, { cause: new Error('hunter2') })
}
const ONCE = { backoff: '1h' }
const PLACES = ['create', 'transform', 'step', 'ignored', 'status', 'daemon', 'event', 'index', 'posted', 'logged']

test('redact reaches the state, conditions, Events and the log, whatever has thrown', async () => {
  const redact = (text) => text.replaceAll('hunter2', '*')
  const { start, create, read, events, logger } = await rig()
  const operator = await start(
    (on, own) => {
      on.create(WIDGETS, { id: 'plain', ...ONCE }, ({ events: poster, logger: log }) => {
        poster.normal('Note', 'posted hunter2')
        log.info('logged hunter2', { url: 'hunter2' })
        fail('create')
      })
      on.create(WIDGETS, { id: 'steps', ...ONCE }, async ({ step }) => {
        await step({ id: 'ignored', errors: 'ignored' }, () => fail('ignored'))
        await step({ id: 'own', ...ONCE }, () => fail('step'))
      })
      on.create(WIDGETS, { id: 'edits', ...ONCE }, ({ patch }) => patch.transform(() => fail('transform')))
      on.status(WIDGETS, { id: 'status', condition: 'Ready', ...ONCE }, () => fail('status'))
      on.daemon(WIDGETS, { id: 'daemon', ...ONCE }, () => fail('daemon'))
      on.event(WIDGETS, 'event', () => fail('event'))
      own.index(WIDGETS, 'index', () => fail('index'))
    },
    { redact },
  )
  await create('w')
  const shown = async () => JSON.stringify([await read('w'), await events(), logger.lines])
  for (const place of PLACES) await expect.poll(shown).toContain(`${place} *`)
  await operator.stop()
  expect(await shown()).not.toContain('hunter2')
})

test.each([
  ['throws', (text) => fail(text)],
  ['returns nothing', () => {}],
])('if redact %s, the text is withheld', async (_, redact) => {
  const { start, create, state, logger } = await rig()
  await start((on) => on.create(WIDGETS, { id: 'make', ...ONCE }, () => fail('create')), { redact })
  await create('w')
  await expect
    .poll(async () => (await state('w'))?.create?.make.work.error)
    .toContain("withheld, as the option 'redact'")
  expect(logger.lines.join()).not.toContain('hunter2')
})

test('redact reaches the error that fails a start', async () => {
  const { start } = await rig()
  const register = (on) => (
    on.startup({ id: 'pool', retries: 1 }, () => fail('startup')),
    on.event(WIDGETS, 'see', () => {})
  )
  const error = await failureOf(start(register, { redact: (text) => text.replaceAll('hunter2', '*') }))
  expect([error.message, inspect(error)]).toEqual([
    expect.stringContaining('startup *'),
    expect.not.stringContaining('hunter2'),
  ])
})
