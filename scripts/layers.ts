// Enforces the order of the packages, and of the runner's folders, that docs/architecture.md describes.

import { globSync, readFileSync } from 'node:fs'
import { join, posix, sep } from 'node:path'
import { packagesIn } from './workspace.ts'

/** A package may import only those before it. */
const ORDER = [
  'diff',
  'patch',
  'control-plane',
  'contracts',
  'progress',
  'schema',
  'registry',
  'causation',
  'kopf',
  'client',
  'cache',
  'apply',
  'peering',
  'webhooks',
  'telemetry',
  'runner',
  'operator',
  'testing',
  'verify',
  'cli',
  'keelson',
]
const STANDALONE = ['diff', 'patch', 'control-plane']
const PURE = ['diff', 'patch', 'contracts', 'progress', 'schema', 'registry', 'causation', 'kopf']

/** A folder of the runner may import only those before it. */
const RUNNER_ORDER = [
  'queue',
  'model',
  'report',
  'write',
  'invoke',
  'handlers',
  'sync',
  'controller',
  'manager',
  'tools',
]
/** The facade builds these for the runner, which may import only their types. */
const WIRED = /^@keelson\/(client|cache|peering|webhooks|telemetry)\b/
const RUNNER_RULES = [
  {
    pattern: /\b(Math\.random|Date\.now|new Date\(\)|randomUUID)/,
    fix: "use the clock or the randomness of the operator's config",
  },
  { pattern: /\bhandler\.run\b/, unlessIn: 'invoke', fix: 'only invoke/ may call a handler' },
]

/** Returns the reason, if any, why `importer`, a package or an app, may not import `specifier`. */
export function objectionTo(importer: string, specifier: string): string | undefined {
  const sibling = /^(?:@keelson\/)?([\w-]+)/.exec(specifier)?.[1] ?? ''
  const isSibling = specifier.startsWith('@keelson/') || sibling === 'keelson'
  if (['tenant-operator', 'postgres-operator', 'examples', 'interop'].includes(importer)) {
    return isSibling && sibling !== 'keelson' ? 'it must import only the facade, as a user would' : undefined
  }
  if (importer === 'demo' || importer === 'bench') return undefined
  if (!ORDER.includes(importer)) return 'it has no place in the order yet; add it to scripts/layers.ts'
  if (PURE.includes(importer) && /^(node:(?!util$|crypto$)|undici)/.test(specifier)) return 'it must do no I/O'
  if (!isSibling) return undefined
  if (STANDALONE.includes(importer)) return 'it must install alone'
  return ORDER.slice(0, ORDER.indexOf(importer)).includes(sibling)
    ? undefined
    : 'imports point only to earlier packages'
}

function importsIn(source: string): { readonly specifier: string; readonly isTypeOnly: boolean }[] {
  return [...source.matchAll(/(?:(\b(?:import|export) type )[^']*?)?(?:\bfrom |\bimport ?\(?)'([^']+)'/g)].map(
    ([, type, specifier = '']) => ({ specifier, isTypeOnly: type !== undefined }),
  )
}

/** Lists the rules that a file of the runner breaks. `file` is relative to the runner's `src`. */
export function violationsInRunner(file: string, source: string): string[] {
  if (file === 'index.ts') return []
  const [folder = ''] = file.split('/')
  const rank = RUNNER_ORDER.indexOf(folder)
  if (rank < 0) return ['is in no known folder; add the folder to scripts/layers.ts']
  const imports = importsIn(source).flatMap(({ specifier, isTypeOnly }) => {
    if (WIRED.test(specifier) && !isTypeOnly)
      return `imports more than types from ${specifier}, but the facade wires that`
    if (!specifier.startsWith('.')) return []
    const [target = ''] = posix.join(posix.dirname(file), specifier).split('/')
    return RUNNER_ORDER.slice(0, rank + 1).includes(target)
      ? []
      : `imports ${specifier}, but imports point only to earlier folders`
  })
  const uses = RUNNER_RULES.flatMap(({ pattern, unlessIn, fix }) => {
    const [found] = (folder !== unlessIn && pattern.exec(source)) || []
    return found ? `uses ${found}; ${fix}` : []
  })
  return [...imports, ...uses]
}

export function checkLayers(): void {
  const violations = [...packagesIn('packages'), ...packagesIn('apps')].flatMap(({ name, folder }) =>
    globSync('**/*.ts', { cwd: join(folder, 'src') }).flatMap((file) => {
      const source = readFileSync(join(folder, 'src', file), 'utf8')
      const objections = importsIn(source).flatMap(({ specifier }) => {
        const objection = objectionTo(name, specifier)
        return objection ? `imports ${specifier}, but ${objection}` : []
      })
      const inRunner = name === 'runner' ? violationsInRunner(file.replaceAll(sep, '/'), source) : []
      return [...objections, ...inRunner].map((violation) => `${name}/src/${file} ${violation}.`)
    }),
  )
  if (violations.length === 0) return
  console.error(violations.join('\n'))
  process.exit(1)
}
