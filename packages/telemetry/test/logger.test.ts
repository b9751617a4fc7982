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
