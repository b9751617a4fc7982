import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))

export interface Package {
  /** The folder's name, which is the package's without its scope. */
  readonly name: string
  readonly folder: string
  readonly version: string
  /** Users install it. The others reach them only inside these. */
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

/** Runs a tool, and ends this process if it fails. A quiet one shows its output only then. */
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
