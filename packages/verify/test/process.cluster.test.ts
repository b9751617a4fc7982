import { globSync } from 'node:fs'
import { join } from 'node:path'
import { failureOf, tempFolder } from 'test-support'
import { expect, inject, test } from 'vitest'
import { OperatorProcess } from '../src/process/operator-process.ts'

test('a process that is killed leaves its compiled code for the next one', async () => {
  const cache = tempFolder()
  const file = join(tempFolder(), 'absent.ts')
  const worker = new OperatorProcess({ file, admin: inject('plane').kubeconfig, env: { NODE_COMPILE_CACHE: cache } })
  await failureOf(worker.ask('install'))
  await worker.kill()
  expect(globSync('*/*', { cwd: cache }).length).toBeGreaterThan(10)
})
