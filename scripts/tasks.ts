// What `npm run <task>` does. It runs under `pnpm exec`, which first installs the dependencies and Node.js itself.

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { checkApi } from './api.ts'
import { checkLayers } from './layers.ts'
import { checkTarballs, writeTarballs } from './tarballs.ts'
import { packagesIn, ROOT, run } from './workspace.ts'

const [task = '', ...args] = process.argv.slice(2)
const turbo = (...names: string[]): void => run('turbo', ['run', ...names, '--concurrency=3'])

const TASKS: Readonly<Record<string, () => void>> = {
  api(): void {
    turbo('build')
    checkApi({ update: true })
  },
  build: () => turbo('build'),
  bench(): void {
    run('turbo', ['run', 'build'], { quiet: true })
    run('node', ['--disable-warning=ExperimentalWarning', 'apps/bench/src/main.ts', ...args])
  },
  chaos(): void {
    run('turbo', ['run', 'build'], { quiet: true })
    run('node', ['apps/bench/src/chaos/main.ts', ...args])
  },
  format: () => run('oxfmt', []),
  // package.json then starts the demo itself, because npx would not pass signals on to it.
  'prepare-demo'(): void {
    console.log('Building.')
    run('turbo', ['run', 'build'], { quiet: true })
  },
  test(): void {
    turbo('build')
    run('vitest', ['run', ...args])
  },
  check(): void {
    // Building a package type-checks its source; `typecheck` covers those that have no such build.
    turbo('build', 'typecheck')
    run('tsc', ['--project', 'scripts'])
    run('oxfmt', ['--check'])
    run('oxlint', ['--deny-warnings'])
    checkLayers()
    run('turbo', ['boundaries'])
    run('knip', [])
    checkApi({ update: false })
    checkTarballs()
    console.log('All checks pass.')
  },
  tarballs(): void {
    // Restoring a build from turbo's cache leaves the files of other builds in place.
    for (const { folder } of packagesIn('packages')) rmSync(join(folder, 'dist'), { recursive: true, force: true })
    turbo('build')
    for (const file of writeTarballs(`${ROOT}release`)) console.log(file)
  },
}

Object.assign(process.env, { TURBO_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1' })
const chosen = TASKS[task]
if (!chosen) throw new Error(`There is no task '${task}'. The tasks are: ${Object.keys(TASKS).join(', ')}.`)
chosen()
