import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { ConfigError, KeelsonError, messageOf } from '@keelson/contracts'
import { type Command, defineCommand, type Installation, UsageError } from '../command.ts'
import { print } from '../output.ts'

type Section = Record<string, string> | undefined

interface Manifest {
  readonly type?: string
  readonly scripts?: Section
  readonly dependencies?: Section
  readonly devDependencies?: Section
}

/** Template files that are stored under another name, because npm would leave the real names out of a package, or act on them. */
const RENAMED: Readonly<Record<string, string>> = {
  gitignore: '.gitignore',
  dockerignore: '.dockerignore',
  'workflow.yaml': '.github/workflows/operator.yaml',
  'package.template.json': 'package.json',
}

export const init: Command = defineCommand({
  summary: 'Make a project with an operator, its tests, a Dockerfile and a GitHub workflow',
  usage: '[folder]',
  example: 'sites --group example.com',
  details: 'It overwrites no file. A package.json that is there is added to.',
  flags: {
    group: { value: 'domain', help: 'The API group of its resource; default: example.com' },
    'no-install': { help: 'Do not install the dependencies' },
  },
  async run([folder = '.'], flags, installation): Promise<void> {
    const { group = 'example.com' } = flags
    if (!/^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)+$/.test(group))
      throw new UsageError(`--group is '${group}'. Pass a domain that you own, such as example.com.`)
    const source = join(installation.command, '../../template')
    const files = new Map(
      readdirSync(source).map((name) => [
        RENAMED[name] ?? name,
        readFileSync(join(source, name), 'utf8').replaceAll(/example([.-])com/g, (_, dot: string) =>
          group.replaceAll('.', dot),
        ),
      ]),
    )
    const template = JSON.parse(files.get('package.json') ?? '') as Manifest
    files.delete('package.json')
    // A new repository often has these files already. Keep them, since the project works without our versions.
    for (const name of ['README.md', '.gitignore', '.github/workflows/operator.yaml'])
      if (existsSync(join(folder, name))) files.delete(name)
    const taken = [...files.keys()].filter((name) => existsSync(join(folder, name)))
    if (taken.length > 0)
      throw new ConfigError(
        `${resolve(folder)} has ${taken.join(', ')} already. Move that away, or choose another folder.`,
      )
    const existing = manifestIn(folder)

    try {
      mkdirSync(folder, { recursive: true })
    } catch (error) {
      throw new ConfigError(`Cannot make the folder ${folder}: ${messageOf(error)}. Choose another.`)
    }
    const keelson = dependencyFor(existing, folder, installation)
    for (const [name, text] of files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      writeFileSync(join(folder, name), text, { flag: 'wx' })
    }
    writeFileSync(
      join(folder, 'package.json'),
      `${JSON.stringify(merge(template, existing, folder, keelson), undefined, 2)}\n`,
    )
    const manager =
      process.env.npm_config_user_agent?.startsWith('pnpm/') || existsSync(join(folder, 'pnpm-lock.yaml'))
        ? 'pnpm'
        : 'npm'
    const install = manager === 'npm' ? ['install', '--no-audit', '--no-fund'] : ['install', '--no-frozen-lockfile']
    if (!flags['no-install'] && spawnSync(manager, install, { cwd: folder, stdio: 'inherit' }).status !== 0)
      throw new KeelsonError(
        `The project is written, but its dependencies are not installed. Run ${manager} install in it.`,
      )
    const steps = [
      folder === '.' ? [] : `cd ${folder}`,
      flags['no-install'] ? `${manager} install` : [],
      `${manager} test`,
      `${manager} run dev`,
    ].flat()
    await print(`\nMade ${[...files.keys()].join(', ')}. Next:\n\n${steps.map((step) => `  ${step}\n`).join('')}`)
  },
})

function manifestIn(folder: string): Manifest {
  const path = join(folder, 'package.json')
  try {
    return existsSync(path) ? { ...(JSON.parse(readFileSync(path, 'utf8')) as Manifest) } : {}
  } catch (error) {
    throw new ConfigError(`Cannot read ${path}: ${messageOf(error)}. Mend it.`)
  }
}

function merge(template: Manifest, existing: Manifest, folder: string, keelson: string): object {
  const name =
    basename(resolve(folder))
      .toLowerCase()
      .replaceAll(/[^a-z\d]+/g, '-')
      .replace(/^-/, '') || 'operator'
  // Drop the placeholder test script that `npm init` writes, which always fails.
  const scripts = Object.entries(existing.scripts ?? {}).filter(([, script]) => !script.includes('no test specified'))
  return {
    name,
    ...template,
    ...existing,
    type: 'module',
    scripts: { ...template.scripts, ...Object.fromEntries(scripts) },
    dependencies: { ...template.dependencies, ...existing.dependencies, keelson },
    devDependencies: { ...template.devDependencies, ...existing.devDependencies, keelson: undefined },
  }
}

/**
 * Returns the project's dependency specifier for `keelson`. A registry version that the project already declares is
 * kept, and a Keelson outside node_modules is linked by its path. Otherwise Keelson is packed into `vendor/`, because a
 * Docker build sees only the project's folder.
 */
function dependencyFor(existing: Manifest, folder: string, { command }: Installation): string {
  const declared = existing.dependencies?.keelson ?? existing.devDependencies?.keelson
  if (declared && /^[\^~]?\d/.test(declared)) return declared
  const installed = /^.*[/\\]node_modules[/\\]keelson(?=[/\\])/.exec(command)?.[0]
  if (!installed) return `file:${join(command, '../..')}`
  const vendor = resolve(folder, 'vendor')
  mkdirSync(vendor, { recursive: true })
  const packed = spawnSync('npm', ['pack', installed, '--ignore-scripts', '--silent', '--pack-destination', vendor], {
    encoding: 'utf8',
  })
  if (packed.status !== 0)
    throw new KeelsonError(
      `Cannot copy Keelson into ${vendor} with npm pack: ${packed.error?.message ?? packed.stderr}`,
    )
  return `file:vendor/${packed.stdout.trim().split('\n').at(-1)}`
}
