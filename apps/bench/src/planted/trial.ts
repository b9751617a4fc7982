import { mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { verifyOperator, type VerifyOptions, type VerifyReport } from 'keelson/testing'
import { BUGS } from './bugs.ts'
import { SUSPECTS } from './suspects.ts'
import { type Planted, serversIn } from './world.ts'

export const PLANTED: Readonly<Record<string, Planted>> = { ...BUGS, ...SUSPECTS }

/** Verifies one planted operator. Every one gets the same scenario, a creation and an edit, and the same random objects. */
export async function tryPlanted(name: string, options: VerifyOptions = {}): Promise<VerifyReport> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'keelson-planted-'))
  const file = join(folder.path, 'servers.json')
  const gadgets = [1, 2].map((size) => ({
    apiVersion: 'planted.example.com/v1',
    kind: 'Gadget',
    metadata: { name: 'one' },
    spec: { size },
  }))
  return await verifyOperator(new URL('operator.ts', import.meta.url), {
    scenario: [...(PLANTED[name]?.fixtures ?? []), ...gadgets],
    env: { PLANTED: name, SERVERS: file },
    reset: () => writeFileSync(file, '{}'),
    observe: () => serversIn(file),
    fuzz: 5,
    seed: 1,
    bail: true,
    ...options,
  })
}
