import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Installs the judges into a temporary folder: Kopf with pip, Helm and actionlint from conda-forge, and Debian's Prometheus. */
export default function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-interop-'))
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, stdio: 'inherit' })
  run('python3', '-m', 'venv', folder)
  run(join(folder, 'bin/pip'), 'install', '--quiet', '--disable-pip-version-check', 'kopf==1.44.6')
  project.provide('kopf', join(folder, 'bin/kopf'))

  const conda = join(folder, 'conda')
  run(
    'micromamba',
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    conda,
    '-c',
    'conda-forge',
    'kubernetes-helm=4',
    'actionlint',
    'shellcheck',
  )
  for (const name of ['helm', 'actionlint', 'shellcheck']) project.provide(name, join(conda, 'bin', name))

  // The build of conda-forge has no promtool. Unpacking needs no root, and starts no service.
  run('sh', '-c', 'apt-get download -qq prometheus && dpkg-deb --extract prometheus_*.deb debian')
  for (const name of ['prometheus', 'promtool']) project.provide(name, join(folder, 'debian/usr/bin', name))
  return () => rmSync(folder, { recursive: true })
}
