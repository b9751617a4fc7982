import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { packagesIn, run } from './workspace.ts'

/** Packs the public packages, or `only` these, into `destination`, and returns the files. */
export function writeTarballs(destination: string, only?: readonly string[]): string[] {
  rmSync(destination, { recursive: true, force: true })
  mkdirSync(destination, { recursive: true })
  return packagesIn('packages')
    .filter(({ name, isPublic }) => only?.includes(name) ?? isPublic)
    .map(({ name, folder, version }) => {
      run('pnpm', ['pack', '--pack-destination', destination], { cwd: folder, quiet: true })
      return join(destination, name === 'keelson' ? `keelson-${version}.tgz` : `keelson-${name}-${version}.tgz`)
    })
}

/** Checks what users would get: that the manifests are right, and that the types resolve. */
export function checkTarballs(): void {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-tarballs-'))
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }))
  for (const file of writeTarballs(
    folder,
    packagesIn('packages').map(({ name }) => name),
  )) {
    run('publint', ['run', file, '--strict'], { quiet: true })
    run('attw', [file, '--profile', 'esm-only', '--no-definitely-typed'], { quiet: true })
  }
}
