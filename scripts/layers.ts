// Enforces the package table of docs/architecture.md on the sources.

import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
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
  'testing',
  'cli',
  'keelson',
]
const STANDALONE = ['diff', 'patch', 'control-plane']
const PURE = ['diff', 'patch', 'contracts', 'progress', 'schema', 'registry', 'causation', 'kopf']

/** Why `importer`, a package or an app, may not import `specifier`. */
export function objectionTo(importer: string, specifier: string): string | undefined {
  const sibling = /^(?:@keelson\/)?([\w-]+)/.exec(specifier)?.[1] ?? ''
  const isSibling = specifier.startsWith('@keelson/') || sibling === 'keelson'
  if (importer === 'tenant-operator' || importer === 'examples') {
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

export function checkLayers(): void {
  const violations = [...packagesIn('packages'), ...packagesIn('apps')].flatMap(({ name, folder }) =>
    globSync(join('src', '**', '*.ts'), { cwd: folder }).flatMap((file) => {
      const imports = readFileSync(join(folder, file), 'utf8').matchAll(/(?:\bfrom |\bimport ?\(?)'([^']+)'/g)
      return [...imports].flatMap(([, specifier = '']) => {
        const objection = objectionTo(name, specifier)
        return objection ? `${name}/${file} imports ${specifier}, but ${objection}.` : []
      })
    }),
  )
  if (violations.length === 0) return
  console.error(violations.join('\n'))
  process.exit(1)
}
