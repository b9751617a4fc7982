import { expect, test } from 'vitest'
import { withEnvironment } from '../src/command.ts'
import { optionsOf, RUN_FLAGS } from '../src/run-flags.ts'

const optionsFor = (typed, env = {}) => optionsOf(withEnvironment(typed, RUN_FLAGS, env))

test('a variable stands in for its flag, and gives way to a typed one that says otherwise', () => {
  const env = { KEELSON_NAMESPACE: 'a b', KEELSON_STANDALONE: 'true', KEELSON_DEV: 'false', KEELSON_LOG_LEVEL: 'error' }
  expect(optionsFor({}, env)).toMatchObject({
    namespaces: ['a', 'b'],
    standalone: true,
    peering: { priority: undefined },
    logging: { level: 'error' },
  })
  expect(optionsFor({ 'all-namespaces': true, verbose: true }, env)).toMatchObject({
    namespaces: 'all',
    logging: { level: 'debug' },
  })
  expect(() => optionsFor({}, { KEELSON_DEV: 'maybe' })).toThrow('Set it to true or false')
})

test('no variable can answer a question', () => {
  expect(withEnvironment({}, { yes: { isCommandLineOnly: true } }, { KEELSON_YES: '1' })).toEqual({})
})

test("Kopf's flags have their equivalents", () => {
  expect(
    optionsFor({ liveness: 'http://0.0.0.0:8080/healthz', quiet: true, 'log-format': 'plain', dev: true }),
  ).toMatchObject({
    monitoring: { address: '0.0.0.0', port: 8080 },
    logging: { level: 'warn', format: 'text' },
    peering: { priority: 666 },
  })
})
