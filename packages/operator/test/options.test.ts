import { ConfigError } from '@keelson/contracts'
import { createOperator } from 'keelson'
import { expect, test } from 'vitest'

test.each([
  [{ memo: new Map() }, "'memo' must be an object"],
  [{ lifecycle: 'random' }, 'Use one of: all-at-once, one-by-one, asap'],
  [{ storage: 'annotations' }, 'Use one of: annotation, status'],
  [{ digestKey: 'short' }, 'at least 16 characters'],
  [{ redact: /password/ }, 'must be a function'],
  [{ migrate: () => {} }, 'and call it'],
  [{ events: { level: 'warn' } }, "Unknown option 'level'"],
  [{ name: 'My Operator' }, 'lower-case DNS name'],
  [{ name: undefined }, 'lower-case DNS name'],
  [{ namespace: 'a' }, "Did you mean 'namespaces'?"],
  [{ namespaces: [] }, 'at least one name'],
  [{ namespaces: 'shop' }, 'at least one name'],
  [{ namespaces: ['Shop'] }, 'neither a namespace nor a pattern'],
  [{ concurrency: 0 }, '1 or more'],
  [{ logging: { level: 'verbose' } }, 'Use one of: debug'],
  [{ watching: { idleTimout: '1s' } }, "Did you mean 'idleTimeout'?"],
  [{ client: { timout: '1s' } }, "Did you mean 'timeout'?"],
  [{ standalone: 'yes' }, 'true or false'],
  [{ standalone: true, shards: 2 }, 'no peers'],
  [{ standalone: true, peering: { priority: 1 } }, 'no peers'],
  [{ shards: 0 }, '1 or more'],
  [{ shards: 129 }, 'at most 128'],
  [{ peering: { priority: 0.5 } }, 'whole number'],
  [{ peering: { name: 'Mine' } }, 'lower-case DNS name'],
  [{ peering: { namespace: 'team-*' } }, 'the name of one namespace'],
  [{ peering: { lease: '5s' } }, "Unknown option 'lease'"],
  [{ peering: { leaseDuration: '5s', renewDeadline: '5s' } }, 'must be above the renewDeadline'],
  [{ monitoring: { port: '8080' } }, 'Use a number'],
  [{ monitoring: { metrics: {} } }, 'a Registry of prom-client'],
  [{ logging: { format: 'xml' } }, 'Use one of: json, text'],
  [{ logging: { logger: {} } }, 'must have the methods'],
])('%j is refused at once', (options, message) => {
  const create = () => createOperator({ name: 'a.example.com', ...options })
  expect(create).toThrow(ConfigError)
  expect(create).toThrow(message)
})

test('an operator with no handlers does not start', async () => {
  await expect(createOperator({ name: 'a.example.com' }).start()).rejects.toThrow('has no handlers')
})
