import { join } from 'node:path'
import { runToEnd } from 'test-support'
import { expect, test } from 'vitest'

test('a short soak breaks no guarantee', { timeout: 400_000 }, async () => {
  const main = join(import.meta.dirname, '../src/chaos/main.ts')
  const { code, stdout } = await runToEnd(process.execPath, [main, '--seed', '1', '--duration', '20s'])
  expect(stdout).toContain('Violations: 0')
  expect(stdout).toMatch(/Handler calls: .*\d provision/)
  expect(stdout).toMatch(/(SIGKILL|SIGSTOP|restarts): [1-9]/)
  expect(code).toBe(0)
})
