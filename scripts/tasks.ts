// Implements `npm run <task>`. This script runs under `pnpm exec`, which first installs the dependencies and Node.js.

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { checkApi } from './api.ts'
import { commitBuild } from './dist-branch.ts'
import { checkLayers } from './layers.ts'
import { checkTarballs, writeTarballs } from './tarballs.ts'
import { packagesIn, ROOT, run, turbo } from './workspace.ts'

const [task = '', ...args] = process.argv.slice(2)

/** Builds without declaration files. Running Keelson does not need them, and they take about half of the build time. */
const buildJavaScript = (): void => run('turbo', ['run', 'build'], { quiet: true })

function release(): string[] {
  // Restoring a build from turbo's cache leaves the files of other builds in place.
  for (const { folder } of packagesIn('packages')) rmSync(join(folder, 'dist'), { recursive: true, force: true })
  turbo('types')
  return writeTarballs(`${ROOT}release`)
}

const TASKS: Readonly<Record<string, () => void>> = {
  api(): void {
    turbo('types')
    checkApi({ update: true })
  },
  build: () => turbo('types'),
  bench(): void {
    buildJavaScript()
    run('node', ['--disable-warning=ExperimentalWarning', 'apps/bench/src/main.ts', ...args])
  },
  chaos(): void {
    buildJavaScript()
    run('node', ['apps/bench/src/chaos/main.ts', ...args])
  },
  planted(): void {
    buildJavaScript()
    run('node', ['apps/bench/src/planted/main.ts', ...args])
  },
  pictures(): void {
    buildJavaScript()
    run('node', ['apps/demo/src/picture.ts'])
    run('node', ['apps/bench/src/chart.ts'])
  },
  format: () => run('oxfmt', []),
  kinds(): void {
    run('node', ['scripts/kinds/main.ts'])
    run('oxfmt', ['packages/schema/src/kubernetes'])
  },
  // package.json then starts the demo itself, because npx would not pass signals on to it.
  'prepare-demo'(): void {
    console.log('Building.')
    buildJavaScript()
  },
  // Unit tests run from source. The set-up of the cluster tests builds, since some of those start the built command.
  test: () => run('vitest', ['run', '--project', '!interop', ...args]),
  interop: () => run('vitest', ['run', '--project', 'interop', ...args]),
  unit: () => run('vitest', ['run', '--project', 'unit', ...args]),
  check(): void {
    // The `types` task also type-checks each package whose declarations it writes. `typecheck` covers the other
    // packages and the apps.
    turbo('types', 'typecheck')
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

const chosen = TASKS[task]
if (!chosen) throw new Error(`There is no task '${task}'. The tasks are: ${Object.keys(TASKS).join(', ')}.`)
chosen()
