import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { startControlPlane } from '../src/index.ts'

const processesIn = (folder) =>
  execFileSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(folder))

test('nothing outlives an owner whose whole process group is killed', async () => {
  const script = `
    const { startControlPlane } = await import(${JSON.stringify(new URL('../src/index.ts', import.meta.url))})
    console.log((await startControlPlane()).info.folder)
    process.stdin.resume()`
  const owner = spawn(process.execPath, ['--input-type=module', '-e', script], { detached: true })
  onTestFinished(() => void owner.kill('SIGKILL'))
  const folder = String(await once(owner.stdout, 'data')).trim()
  expect(processesIn(folder).join()).toMatch(/kube-apiserver/)

  process.kill(-Number(owner.pid), 'SIGKILL')
  await expect.poll(() => processesIn(folder)).toEqual([])
  expect(existsSync(folder)).toBe(false)
})

test('a server that cannot start is reported with its own words', async () => {
  await expect(startControlPlane({ apiServerFlags: ['--no-such-flag'] })).rejects.toThrow(
    /kube-apiserver ended while starting[^]*unknown flag: --no-such-flag/,
  )
})
