import { ConfigError } from '@keelson/contracts'
import { expect, test } from 'vitest'
import { createOperator } from '../src/index.ts'

test.each([
  [{ memo: new Map() }, "'memo' must be an object"],
  [{ lifecycle: 'random' }, 'Use one of: all-at-once, one-by-one, asap'],
  [{ storage: 'annotations' }, 'Use one of: annotation, status'],
  [{ digestKey: 'short' }, 'at least 16 characters'],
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
  [{ standalone: false }, 'cannot elect a leader'],
])('%j is refused at once', (options, message) => {
  const create = () => createOperator({ name: 'a.example.com', ...options })
  expect(create).toThrow(ConfigError)
  expect(create).toThrow(message)
})

test('an operator with no handlers does not start', async () => {
  await expect(createOperator({ name: 'a.example.com' }).start()).rejects.toThrow('has no handlers')
})
