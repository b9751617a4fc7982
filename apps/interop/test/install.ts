import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Installs Kopf into a temporary Python environment, and Helm from conda-forge beside it. */
export default function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-interop-'))
  execFileSync('python3', ['-m', 'venv', folder], { stdio: 'inherit' })
  const flags = ['--quiet', '--disable-pip-version-check']
  execFileSync(join(folder, 'bin/pip'), ['install', ...flags, 'kopf==1.44.6'], { stdio: 'inherit' })
  project.provide('kopf', join(folder, 'bin/kopf'))
  const helm = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    join(folder, 'helm'),
    '-c',
    'conda-forge',
    'kubernetes-helm=4',
  ]
  execFileSync('micromamba', helm, { stdio: 'inherit' })
  project.provide('helm', join(folder, 'helm/bin/helm'))
  return () => rmSync(folder, { recursive: true })
}
