// What `npm run <task>` does. It runs under `pnpm exec`, which first installs the dependencies and Node.js itself.

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { checkApi } from './api.ts'
import { commitBuild } from './dist-branch.ts'
import { checkLayers } from './layers.ts'
import { checkTarballs, writeTarballs } from './tarballs.ts'
import { packagesIn, ROOT, run } from './workspace.ts'

const [task = '', ...args] = process.argv.slice(2)
const turbo = (...names: string[]): void => run('turbo', ['run', ...names, '--concurrency=3'])

function release(): string[] {
  // Restoring a build from turbo's cache leaves the files of other builds in place.
  for (const { folder } of packagesIn('packages')) rmSync(join(folder, 'dist'), { recursive: true, force: true })
  turbo('build')
  return writeTarballs(`${ROOT}release`)
}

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
  tarballs: () => console.log(release().join('\n')),
  dist(): void {
    commitBuild(release().find((file) => /keelson-\d[^/]*$/.test(file)) as string, ROOT)
    console.log(`The branch dist holds the build. Install git+file://${ROOT.replace(/\/$/, '')}#dist`)
  },
}

Object.assign(process.env, { TURBO_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1' })
const chosen = TASKS[task]
if (!chosen) throw new Error(`There is no task '${task}'. The tasks are: ${Object.keys(TASKS).join(', ')}.`)
chosen()
