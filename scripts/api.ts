// Checks or updates the API reports in api/. They list each package's exports, so that every API change shows in a
// diff.

import { execFileSync } from 'node:child_process'
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor'
import { type Package, packagesIn, ROOT } from './workspace.ts'

const API = join(ROOT, 'api')

interface Entry extends Package {
  readonly report: string
  readonly types: string
}

function entriesOf(own: Package): Entry[] {
  const { exports } = JSON.parse(readFileSync(join(own.folder, 'package.json'), 'utf8')) as {
    exports: Record<string, { types: string }>
  }
  return Object.entries(exports)
    .filter(([path]) => path !== './internal')
    .map(([path, { types }]) => ({
      ...own,
      report: `${own.name}${path.slice(1).replace('/', '.')}.api.md`,
      types: join(own.folder, types),
    }))
}

function configFor({ folder, report, types, isPublic }: Entry, scratch: string): ExtractorConfig {
  const compilerOptions = {
    strict: true,
    skipLibCheck: true,
    module: 'nodenext',
    target: 'esnext',
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  }
  const none = { default: { logLevel: 'none' as never } }
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [types] } },
      apiReport: {
        enabled: true,
        reportFileName: report,
        reportFolder: scratch,
        reportTempFolder: join(scratch, 'temp'),
        // Public reports include unexported types too, because users can reach them through the exported types.
        includeForgottenExports: isPublic,
      },
      messages: { extractorMessageReporting: none, tsdocMessageReporting: none },
    },
  })
}

function packageReports(scratch: string): [string, string][] {
  const entries = packagesIn('packages').flatMap(entriesOf)
  const additionalEntryPoints = entries.map(({ types }) => types)
  const compilerState = CompilerState.create(configFor(entries[0] as Entry, scratch), { additionalEntryPoints })
  return entries.map((entry) => {
    Extractor.invoke(configFor(entry, scratch), {
      compilerState,
      localBuild: true,
      messageCallback: (message) => void (message.handled = true),
    })
    const text = readFileSync(join(scratch, entry.report), 'utf8')
    if (entry.isPublic && !entry.report.includes('kinds')) checkDocumented(entry.report, text)
    // Remove the markers that depend on doc comments, so that adding a comment does not count as an API change.
    return [entry.report, text.replaceAll(/^ *\/\/ (@public|\(undocumented\)|\(No @package).*\n/gm, '')]
  })
}

/** Users read the API in their editors, so each export and each option needs a doc comment. */
function checkDocumented(report: string, text: string): void {
  const documented = new Set([...text.matchAll(/^\/\/ @public\nexport \w+ (\w+)/gm)].map(([, name]) => name))
  const exports = [...text.matchAll(/^\/\/ @public \(undocumented\)\nexport \w+ (\w+)/gm)].map(([, name]) => name)
  // BatchOptions only maps verbs to other options. Kubernetes' own types, such as SELinuxOptions, are not our options.
  const ours = /^(?:export )?interface (?!Batch|SELinux|WindowsSecurity)(\w+(?:Options|Context))\b[^]*?^\}/gm
  const options = [...text.matchAll(ours)].flatMap(([body, name]) =>
    [...body.matchAll(/\(undocumented\)\n +(?:readonly )?(\w+)/g)].map(([, member]) => `${name}.${member}`),
  )
  const missing = [...exports.filter((name) => !documented.has(name)), ...options]
  if (missing.length === 0) return
  console.error(`These lack a doc comment, in ${report}: ${missing.join(', ')}.`)
  process.exitCode = 1
}

function commandReport(): [string, string] {
  const helpOf = (...command: string[]): string =>
    execFileSync(process.execPath, [join(ROOT, 'packages/keelson/bin/keelson.js'), ...command, '--help'], {
      encoding: 'utf8',
      env: { NO_COLOR: '1' },
    })
  const commands = [...helpOf().matchAll(/^ {2}([a-z-]+) {2}/gm)].map(([, name]) => helpOf(name as string))
  return ['command.txt', [helpOf(), ...commands].join('\n')]
}

/** Compares the reports with the built packages, or rewrites them if `update` is set. Build the packages first. */
export function checkApi({ update }: { update: boolean }): void {
  const scratch = mkdtempSync(join(tmpdir(), 'keelson-api-'))
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }))
  const reports = new Map([...packageReports(scratch), commandReport()])
  if (update) {
    rmSync(API, { recursive: true, force: true })
    mkdirSync(API)
    for (const [name, text] of reports) writeFileSync(join(API, name), text)
  }
  const held = new Map(globSync('*', { cwd: API }).map((name) => [name, readFileSync(join(API, name), 'utf8')]))
  const changed = [...new Set([...held.keys(), ...reports.keys()])].filter(
    (name) => held.get(name) !== reports.get(name),
  )
  if (process.exitCode) process.exit()
  if (changed.length === 0) return
  console.error(
    `The API differs from ${changed.map((name) => `api/${name}`).join(', ')}.\n` +
      'If that is meant, run `npm run api`, check that the difference breaks no user, and commit it.',
  )
  process.exit(1)
}
