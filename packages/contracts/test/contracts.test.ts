import { getEventListeners } from 'node:events'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as contracts from '../src/index.ts'

const { backoffDelay, checkOptions, formatDuration, messageOf, parseDuration, parseJson, stringifyJson } = contracts
const { matchesLabels, namedSelectorOf, sleep, systemClock } = contracts

test.each([
  ['500ms', 500],
  ['1.5s', 1500],
  ['1h30m', 5_400_000],
  ['7d', 604_800_000],
  [0, 0],
])('the duration %j is %i ms', (duration, ms) => {
  expect(parseDuration(duration)).toBe(ms)
})

test.each(['', '30', '30 s', '5min', '-1s', 's', -1, NaN, Infinity, null, {}])('%j is no duration', (duration) => {
  expect(() => parseDuration(duration, 'The timeout')).toThrow(/^The timeout is .*Use '500ms'/)
})

test('durations print in their largest unit', () => {
  expect([0, 250, 1540, 300_000].map(formatDuration)).toEqual(['0ms', '250ms', '1.5s', '5m'])
})

test('backoff doubles up to its limit, and jitter only shortens it', () => {
  const backoff = { initial: 1000, max: 5000 }
  expect([1, 2, 3, 4, 5000].map((n) => backoffDelay(backoff, n, 0))).toEqual([1000, 2000, 4000, 5000, 5000])
  expect(backoffDelay(backoff, 9, 1)).toBe(4000)
})

test('an unknown option suggests the nearest, or lists all when none is near', () => {
  const known = ['timeout', 'retries']
  expect(() => checkOptions({ timeOut: 1 }, known, 'x')).toThrow(
    "Unknown option 'timeOut' in x. Did you mean 'timeout'?",
  )
  expect(() => checkOptions({ colour: 1 }, known, 'x')).toThrow('The choices are: timeout, retries.')
})

test.each([
  ['v1/configmaps', { group: '', version: 'v1', name: 'configmaps' }],
  ['example.com/v1/widgets', { group: 'example.com', version: 'v1', name: 'widgets' }],
  ['apps/deployments', { group: 'apps', name: 'deployments' }],
  ['widgets.example.com', { group: 'example.com', name: 'widgets' }],
  ['widgets.v2beta1.example.com', { group: 'example.com', version: 'v2beta1', name: 'widgets' }],
  ['widgets', { name: 'widgets' }],
  [
    { apiVersion: 'v1', kind: 'Pod' },
    { group: '', version: 'v1', kind: 'Pod' },
  ],
])('%j names a resource', (ref, selector) => {
  expect(namedSelectorOf(ref)).toEqual(selector)
})

test.each(['', 'a/b/c/d', 'v1/', '../x', undefined, { group: 'apps' }, { knd: 'Pod' }])(
  '%j names no resource',
  (ref) => {
    expect(() => namedSelectorOf(ref)).toThrow(contracts.ConfigError)
  },
)

test('every 64-bit integer survives parsing and printing, and only unsafe ones become bigints', async () => {
  const property = fc.property(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), (n) => {
    const text = `{"a":[${n}],"s":":${n}"}`
    expect(stringifyJson(parseJson(text))).toBe(text)
    expect(typeof parseJson(text).a[0]).toBe(Number.isSafeInteger(Number(n)) ? 'number' : 'bigint')
  })
  await fc.assert(property, { seed: 3, examples: [[2n ** 53n - 1n], [2n ** 53n + 1n]] })
})

test('errors pass instanceof between two copies of the package, but not between classes', async () => {
  const other = await import('../src/errors/base.ts?another-copy')
  class Mine extends contracts.ConfigError {}
  expect(other.ConfigError).not.toBe(contracts.ConfigError)
  expect(new other.ConfigError('x') instanceof contracts.ConfigError).toBe(true)
  expect(new other.ConfigError('x') instanceof contracts.PermanentError).toBe(false)
  expect([new Mine('x') instanceof Mine, new other.ConfigError('x') instanceof Mine]).toEqual([true, false])
})

test('anything thrown has a message', () => {
  const thrown = [new Error('a'), 'b', undefined, new AggregateError([new Error('c')]), Object.create(null)]
  expect(thrown.map(messageOf)).toEqual(['a', 'b', 'undefined', 'c', 'a value that cannot be printed'])
})

test("a wait longer than Node's timers allow lasts its full time", () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const callback = vi.fn()
  systemClock.after(parseDuration('30d'), callback)
  vi.advanceTimersByTime(parseDuration('30d') - 1)
  expect(callback).not.toHaveBeenCalled()
  vi.advanceTimersByTime(1)
  expect(callback).toHaveBeenCalledOnce()
})

test('a sleep ends on abort, and leaves no listener behind', async () => {
  const controller = new AbortController()
  await sleep(systemClock, 0, controller.signal)
  expect(getEventListeners(controller.signal, 'abort')).toEqual([])
  const sleeping = sleep(systemClock, 1e9, controller.signal)
  controller.abort('enough')
  await expect(sleeping).rejects.toBe('enough')
})

test.each([
  ['', true],
  ['app=web, tier', true],
  ['app==db', false],
  ['app in (db, web),!canary', true],
  ['app notin (web)', false],
  ['other!=x,tier=', true],
  ['size>2', true],
  ['constructor', false],
  [{ app: 'web', tier: 'x' }, false],
  [{ matchLabels: { app: 'web' }, matchExpressions: [{ key: 'canary', operator: 'DoesNotExist' }] }, true],
])('the label selector %j matches: %s', (selector, expected) => {
  expect(matchesLabels(selector, { app: 'web', tier: '', size: '3' })).toBe(expected)
})
