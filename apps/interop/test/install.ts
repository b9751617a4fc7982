import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Installs Kopf into a temporary Python environment. */
export default function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-interop-'))
  execFileSync('python3', ['-m', 'venv', folder], { stdio: 'inherit' })
  const flags = ['--quiet', '--disable-pip-version-check']
  execFileSync(join(folder, 'bin/pip'), ['install', ...flags, 'kopf==1.44.6'], { stdio: 'inherit' })
  project.provide('kopf', join(folder, 'bin/kopf'))
  return () => rmSync(folder, { recursive: true })
}
