import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))

export interface Package {
  /** The name of the package's folder, which is also the package name without its scope. */
  readonly name: string
  readonly folder: string
  readonly version: string
  /** Whether users install this package. The private packages reach users only bundled inside the public packages. */
  readonly isPublic: boolean
}

export function packagesIn(parent: 'packages' | 'apps'): Package[] {
  const entries = readdirSync(join(ROOT, parent), { withFileTypes: true }).filter((entry) => entry.isDirectory())
  return entries.map(({ name }) => {
    const folder = join(ROOT, parent, name)
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
      version: string
      private?: true
    }
    return { name, folder, version: manifest.version, isPublic: !manifest.private }
  })
}

/** Runs a program, and exits this process if the program fails. With `quiet`, output is shown only on failure. */
export function run(program: string, args: readonly string[], { cwd = ROOT, quiet = false } = {}): void {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    stdio: quiet ? 'pipe' : 'inherit',
    encoding: 'utf8',
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1' },
  })
  if (status === 0) return
  console.error(
    `${stdout ?? ''}${stderr ?? ''}\nFailed: ${program} ${args.join(' ')}${error ? ` (${error.message})` : ''}`,
  )
  process.exit(status ?? 1)
}

/** Runs tasks of turbo.json in every package. `build` writes the JavaScript, and `types` adds the declaration files. */
export function turbo(...tasks: string[]): void {
  run('turbo', ['run', ...tasks, '--concurrency=3'])
}
