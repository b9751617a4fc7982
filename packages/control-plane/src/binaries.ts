import { accessSync, constants, statSync } from 'node:fs'
import { copyFile, mkdir, mkdtemp, rename, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, delimiter, dirname, join, resolve } from 'node:path'
import { type Archive, envtestArchive } from './envtest-archives.ts'
import { ControlPlaneError } from './errors.ts'
import { CONDA_PACKAGES, installFromArchive, installFromConda, type Report } from './installers.ts'

export interface Binaries {
  readonly etcd: string
  readonly apiServer: string
  /**
   * The path of kube-controller-manager, which the envtest archive does not include. Without this program, there is no
   * garbage collection, and deleted namespaces are not emptied.
   */
  readonly controllerManager: string | undefined
  readonly kubectl: string | undefined
}

export interface BinarySources {
  /** The environment from which KUBEBUILDER_ASSETS, PATH and XDG_CACHE_HOME are read. Default: `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** A mirror from which to download the envtest archive. Default: the official release. */
  readonly archive?: Archive
  /** Receives the progress messages of an installation. Default: they are printed on standard error. */
  readonly report?: Report
}

type Installer = readonly [name: string, install: (scratch: string) => Promise<string>]

/** Finds the binaries in KUBEBUILDER_ASSETS, on PATH or in the cache, and otherwise installs them into the cache. */
export async function ensureBinaries(sources: BinarySources = {}): Promise<Binaries> {
  const { env = process.env, archive = envtestArchive(), report = (line): void => console.error(line) } = sources
  if (env.KUBEBUILDER_ASSETS) {
    // If KUBEBUILDER_ASSETS is wrong, fail. A fallback could silently run another Kubernetes version.
    const chosen = findBinaries([env.KUBEBUILDER_ASSETS])
    if (chosen) return chosen
    throw unavailable([`KUBEBUILDER_ASSETS is ${env.KUBEBUILDER_ASSETS}, which does not hold both as executables`])
  }

  const path = (env.PATH ?? '').split(delimiter).filter(Boolean)
  const cache = join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'keelson', 'kubernetes-1.34')
  const found = findBinaries(path) ?? findBinaries([cache])
  if (found) return found

  const failures: string[] = []
  const installers: Installer[] = []
  const conda = ['micromamba', 'mamba', 'conda'].map((name) => findProgram(path, name)).find(Boolean)
  if (conda) installers.push(['conda-forge', (scratch) => installFromConda(conda, scratch, report)])
  else failures.push('conda-forge: none of micromamba, mamba and conda is on PATH')
  if (archive) installers.push(['envtest archive', (scratch) => installFromArchive(archive, scratch, report)])
  else failures.push(`envtest archive: there is none for ${process.platform} on ${process.arch}`)

  for (const [name, install] of installers) {
    try {
      return await installInto(cache, install)
    } catch (error) {
      const { message, cause } = error as Error
      failures.push(`${name}: ${cause instanceof Error ? cause.message : message}`)
    }
  }
  throw unavailable(failures)
}

/**
 * Installs into a scratch folder, and then moves each program into the cache atomically. kube-apiserver is moved last,
 * so an interrupted installation is not mistaken for a complete one. Nothing is ever removed from the cache, so
 * concurrent installations cannot undo each other.
 */
async function installInto(cache: string, install: Installer[1]): Promise<Binaries> {
  await mkdir(dirname(cache), { recursive: true })
  const scratch = await mkdtemp(`${cache}-partial-`)
  try {
    const installed = findBinaries([await install(scratch)])
    if (!installed) throw new Error('the installation holds no etcd and kube-apiserver')
    await mkdir(cache, { recursive: true })
    const { kubectl, controllerManager, etcd, apiServer } = installed
    const staged = join(scratch, 'staged')
    for (const file of [kubectl, controllerManager, etcd, apiServer]) {
      if (!file) continue
      await copyFile(file, staged, constants.COPYFILE_FICLONE)
      await rename(staged, join(cache, basename(file)))
    }
    const cached = findBinaries([cache])
    if (!cached) throw new Error(`the programs in ${cache} cannot be run`)
    return cached
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

function findBinaries(folders: readonly string[]): Binaries | undefined {
  const etcd = findProgram(folders, 'etcd')
  const apiServer = findProgram(folders, 'kube-apiserver')
  if (!etcd || !apiServer) return undefined
  const controllerManager = findProgram(folders, 'kube-controller-manager')
  return { etcd, apiServer, controllerManager, kubectl: findProgram(folders, 'kubectl') }
}

function findProgram(folders: readonly string[], name: string): string | undefined {
  return folders.map((folder) => resolve(folder, name)).find(isExecutable)
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}

function unavailable(failures: readonly string[]): ControlPlaneError {
  const lines = [
    'Cannot find or install etcd and kube-apiserver.',
    ...failures.map((failure) => `  - ${failure}`),
    'Supply them in one of these ways:',
    '  - set KUBEBUILDER_ASSETS to a folder that holds both (`setup-envtest use -p path` prints one)',
    '  - put both on PATH',
    `  - put micromamba, mamba or conda on PATH, to install ${CONDA_PACKAGES.join(', ')} from conda-forge`,
    '  - allow downloads from github.com, for the official envtest archive',
  ]
  return new ControlPlaneError(lines.join('\n'))
}
