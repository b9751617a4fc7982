import { ConfigError } from '@keelson/contracts'
import { expect, test } from 'vitest'
import { createRegistry } from '../src/index.ts'

const nothing = () => {}

test('an id may be used once for each resource and kind of handler', () => {
  const { on, handlers } = createRegistry()
  on.create('v1/pods', 'sync', nothing)
  on.delete('v1/pods', 'sync', nothing)
  on.create('v1/secrets', 'sync', nothing)
  expect(() => on.create('v1/pods', { id: 'sync' }, nothing)).toThrow(
    "Two create handlers of pods.v1 have the id 'sync'",
  )
  expect(handlers).toHaveLength(3)
})

test.each([
  [
    'update',
    [{ id: 'a', feild: 'spec' }, nothing],
    "Unknown option 'feild' in the update handler 'a'. Did you mean 'field'?",
  ],
  ['create', [{ id: 'a', field: 'spec', to: 1 }, nothing], "Unknown option 'to'"],
  ['status', [{ id: 'a', condition: 'Not ready' }, nothing], 'Use one word'],
  ['status', [{ id: 'a', result: true }, nothing], "Unknown option 'result'"],
  ['reconcile', [{ id: 'a', watches: { resource: 'pods' } }, nothing], 'must be a list'],
  ['reconcile', [{ id: 'a', watches: [{ resource: 'pods', mapp: nothing }] }, nothing], "Did you mean 'map'?"],
  ['reconcile', [{ id: 'a', watches: [{ map: nothing }] }, nothing], 'The resource is undefined'],
  ['generate', [{ id: 'a', prune: false }, nothing], 'Use one of: safely, always'],
  ['field', ['a', nothing], 'There is no field'],
  ['event', [{ id: 'a', retries: 2 }, nothing], "Unknown option 'retries'"],
  ['daemon', [{ id: 'a', timeout: '1s' }, nothing], "Unknown option 'timeout'"],
  ['timer', [{ id: 'a', interval: 0 }, nothing], 'above 0'],
  ['timer', [{ id: 'a', sharp: true }, nothing], "needs an 'interval'"],
  ['timer', [{ id: 'a', intervall: '1s' }, nothing], "Did you mean 'interval'?"],
  ['delete', [{ id: 'a', optional: 'yes' }, nothing], 'true or false'],
  ['create', [{ id: 'a', value: 1 }, nothing], 'has no field to look at'],
  ['update', [{ id: 'a', field: 'spec', from: null }, nothing], 'Use ABSENT'],
  ['update', [{ id: 'a', field: 'spec', value: 1, to: 2 }, nothing], 'either side'],
  ['create', [{ id: 'a', labels: { app: undefined } }, nothing], "has undefined for 'app'"],
  ['create', [{ id: 'a', labels: { app: 'a,b' } }, nothing], 'Use a valid value'],
  ['create', [{ id: 'a', labels: { 'a=b': 'c' } }, nothing], 'does not allow'],
  ['create', [{ id: 'a', labels: 'app=web' }, nothing], 'must be an object'],
  ['create', [{ id: 'a', when: true }, nothing], 'must be a function'],
  ['create', [{ id: 'a', concurrency: { key: 'k' } }, nothing], 'concurrency limit'],
  ['create', [{ id: 'a', concurrency: { key: 1, limit: 1 } }, nothing], 'Use a string'],
  ['create', [{ id: 'a', formerly: [''] }, nothing], 'needs an id'],
  ['create', [nothing], "on.create needs an id such as 'provision', not function"],
  ['create', ['two words', nothing], 'needs an id'],
  ['create', ['x'.repeat(129), nothing], 'up to 128'],
  ['create', ['a'], 'no function'],
  ['create', [{ id: 'a', timeout: '10' }, nothing], "'timeout' of the create handler 'a' is '10'"],
  ['create', [{ id: 'a', backoff: 0 }, nothing], 'above 0'],
  ['create', [{ id: 'a', backoff: { initial: '1h', max: '1m' } }, nothing], 'max below its initial'],
  ['create', [{ id: 'a', retries: 0 }, nothing], 'counts the first attempt'],
  ['create', [{ id: 'a', errors: 'ignore' }, nothing], 'Use one of: temporary, permanent, ignored'],
  ['update', [{ id: 'a', field: 'spec..size' }, nothing], "Write it like 'spec.size'"],
  ['update', [{ id: 'a', field: 'spec.list[0]' }, nothing], 'cannot lead into an array'],
  ['update', [{ id: 'a', field: 'metadata.generation' }, nothing], 'own writes change'],
])('a bad %s handler is refused at registration (%#)', (kind, rest, message) => {
  const register = () => createRegistry().on[kind]('widgets', ...rest)
  expect(register).toThrow(ConfigError)
  expect(register).toThrow(message)
})

test('an array of keys can hold dots', () => {
  const { on, handlers } = createRegistry()
  on.update('widgets', { id: 'a', field: ['metadata', 'labels', 'example.com/tier'] }, nothing)
  expect(handlers[0].field).toEqual(['metadata', 'labels', 'example.com/tier'])
})

test('a handler that comes after the start is refused', () => {
  const registry = createRegistry()
  registry.seal()
  expect(() => registry.on.create('widgets', 'a', nothing)).toThrow('too late')
})

test("a former id cannot be another handler's id", () => {
  const { on } = createRegistry()
  on.create('widgets', 'old', nothing)
  expect(() => on.create('widgets', { id: 'new', formerly: 'old' }, nothing)).toThrow("have the id 'old'")
})

test.each([
  [{ id: 'a' }, "Two status or generate handlers of widgets have the id 'a'"],
  [{ id: 'b', condition: 'Ready' }, "keep the condition 'Ready'"],
])("a handler that would overwrite another's status is refused: %j", (options, message) => {
  const { on } = createRegistry()
  on.status('widgets', { id: 'a', condition: 'Ready' }, nothing)
  expect(() => on.generate('widgets', options, nothing)).toThrow(message)
})
