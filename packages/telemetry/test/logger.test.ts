import pino from 'pino'
import { manualClock } from 'test-support'
import { expect, test } from 'vitest'
import { createLogging } from '../src/index.ts'

const createLogger = (options, clock, stream) => createLogging(options, clock, stream, {}).logger

function logged(options, use) {
  let text = ''
  use(createLogger(options, manualClock(), { write: (more) => (text += more) }))
  return text.replaceAll('1970-01-01T00:00:00.000Z ', '')
}

test('a line names its object and handler, and then its fields', () => {
  const text = logged({}, (logger) =>
    logger.child({ object: 'Widget a/b' }).child({ handler: 'resize' }).info('Grown.', { to: 2, by: 'a hand' }),
  )
  expect(text).toBe("INFO  [Widget a/b resize] Grown. to=2 by='a hand'\n")
})

test('lines below the level are dropped', () => {
  const all = (logger) => ['debug', 'info', 'warn', 'error'].forEach((level) => logger[level]('x'))
  expect([logged({ level: 'warn' }, all), logged({ level: 'silent' }, all)]).toEqual(['WARN  x\nERROR x\n', ''])
})

test("an object's text can neither start a line nor reach the terminal", () => {
  expect(logged({}, (logger) => logger.info('a\nERROR b', { c: '\u001B[2J' }))).toBe('INFO  a\\nERROR b c=\\u001b[2J\n')
})

test('an error adds its frames, and none of its other members', () => {
  const error = Object.assign(new Error('boom'), { request: { token: 'canary' } })
  const text = logged({}, (logger) => logger.error('Failed.', { error }))
  expect(text).toMatch(/^ERROR Failed. error=boom\n {4}at /)
  expect(text).not.toContain('canary')
})

test('a field that cannot be written costs only itself', () => {
  const lines = []
  const logger = createLogger({}, { now: () => 0 }, { write: (line) => lines.push(line) })
  logger.child({ handler: 'h' }).error('It failed.', { error: Object.assign(new Error('remote'), { stack: ['a'] }) })
  expect(lines).toEqual([expect.stringContaining('[h] It failed.')])
})

const HOSTILE = 'a\n{"level":"error"}\r\u001B[2J\u009B\u2028\u202E'
// oxlint-disable-next-line no-control-regex
const UNSAFE = /[\u0000-\u001F\u007F-\u009F\u2028\u202E]/

test('in a Pod lines are JSON, those from before pino has loaded too; on its terminal they are text', async () => {
  const linesOn = async (isTTY) => {
    const lines = []
    const stream = { isTTY, write: (line) => lines.push(line) }
    const { logger, load } = createLogging({}, manualClock(), stream, { KUBERNETES_SERVICE_HOST: 'set' })
    logger.child({ object: 'Widget a/b', handler: 'resize' }).warn('Early.', { to: 2 })
    await load()
    return lines
  }
  expect((await linesOn(false)).map((line) => JSON.parse(line))).toEqual([
    { level: 'warn', time: '1970-01-01T00:00:00.000Z', object: 'Widget a/b', handler: 'resize', to: 2, msg: 'Early.' },
  ])
  expect(await linesOn(true)).toEqual([expect.stringContaining('[Widget a/b resize] Early. to=2')])
})

test.each(['json', 'text'])(
  'in %s, no message, key, value or error can forge a line or its subject',
  async (format) => {
    let text = ''
    const { logger, load } = createLogging({ format }, manualClock(), { write: (more) => (text += more) })
    await load()
    const error = Object.assign(new Error(`${HOSTILE}\n    at forged`), { request: 'canary' })
    logger
      .child({ object: 'real' })
      .info(HOSTILE, { [HOSTILE]: { deep: HOSTILE }, object: 'fake', level: 'error', error })
    const [first, ...frames] = text.trimEnd().split('\n')
    expect([first, ...frames].join('')).not.toMatch(UNSAFE)
    expect(text).not.toMatch(/canary|fake/)
    expect(frames.filter((frame) => !frame.startsWith('    at ') || frame.includes('forged'))).toEqual([])
    expect(first).toMatch(
      format === 'json' ? /^\{"level":"info",.*"object":"real".*"_level":"error"/ : /INFO {2}\[real\]/,
    )
  },
)

test("the user's logger gets escaped text and the subject as fields, and pino gets them in its own order", () => {
  const lines = []
  const take = (...line) => lines.push(line)
  const own = { debug: take, info: take, warn: take, error: take }
  const theirs = pino({ base: undefined, timestamp: false }, { write: (line) => lines.push(JSON.parse(line)) })
  for (const logger of [own, theirs])
    createLogger({ logger }, manualClock()).child({ object: 'o' }).info('a\nb', { c: 1 })
  expect(lines).toEqual([['a\\nb', { object: 'o', c: 1 }], { level: 30, object: 'o', c: 1, msg: 'a\\nb' }])
})
