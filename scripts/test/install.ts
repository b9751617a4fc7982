import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { runToEnd } from 'test-support'
import { afterAll, beforeAll } from 'vitest'
import { writeTarballs } from '../tarballs.ts'
import { ROOT } from '../workspace.ts'

export async function succeed(cwd, program, args, env = {}) {
  const { code, stdout, stderr } = await runToEnd(program, args, { cwd, env })
  if (code !== 0) throw new Error(`${program} ended with ${code}:\n${stdout}${stderr}`)
  return stdout
}

/** Packs these packages for the file's tests. Gives the function that finds one's tarball. */
export function packed(...names) {
  let release, tarballs
  beforeAll(() => {
    release = mkdtempSync(join(tmpdir(), 'keelson-release-'))
    tarballs = writeTarballs(release, names)
  })
  afterAll(() => rmSync(release, { recursive: true }))
  return (name) => tarballs.find((file) => new RegExp(`/${name}-\\d[^/]*$`).test(file))
}

export const samplesIn = (page) =>
  [...readFileSync(join(ROOT, page), 'utf8').matchAll(/```ts\n([^]*?)```/g)].map(([, sample]) => sample)
