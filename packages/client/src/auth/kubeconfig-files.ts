// Reads kubeconfig files, and selects the cluster and the user that a context names.

import { dirname, resolve } from 'node:path'
import { ConfigError, messageOf, suggest } from '@keelson/contracts'
import { KubeConfig } from '@kubernetes/client-node/dist/config.js'
import type { Cluster, User } from '@kubernetes/client-node/dist/config_types.js'
import { loadAll, YAMLException } from 'js-yaml'
import { readText } from './access.ts'

/** The fields of a kubeconfig user that the `KubeConfig` class drops when it parses a file. */
interface UserExtras {
  readonly tokenFile?: string
  readonly 'as-uid'?: string
  readonly 'as-groups'?: string[]
  readonly 'as-user-extra'?: Record<string, string[]>
}

export interface SelectedContext {
  readonly source: string
  readonly namespace: string | undefined
  readonly cluster: Cluster
  /** The cluster's exec extension, which an exec plugin receives as `spec.cluster.config`. */
  readonly execExtension: unknown
  readonly user: (User & UserExtras & { readonly folder: string }) | undefined
}

interface RawConfig {
  readonly users?: readonly { name: string; user?: UserExtras }[]
  readonly clusters?: readonly { name: string; cluster: { extensions?: { name: string; extension: unknown }[] } }[]
}

interface ConfigFile {
  readonly path: string
  readonly config: KubeConfig
  readonly raw: RawConfig
}

/**
 * Selects the context `wanted`, or the current context, from several kubeconfig files. As in kubectl, the first file
 * that defines a name wins. `KubeConfig.mergeConfig` is not used because it throws on a repeated name.
 */
export async function selectContext(paths: readonly string[], wanted: string | undefined): Promise<SelectedContext> {
  const files = await Promise.all(paths.map(readConfigFile))
  const where = paths.join(', ')
  const name = wanted ?? files.map(({ config }) => config.getCurrentContext()).find(Boolean)
  if (!name)
    throw new ConfigError(`The kubeconfig ${where} has no current context. Run \`kubectl config use-context\`.`)

  const contexts = files.flatMap(({ config }) => config.getContexts())
  const context = contexts.find((candidate) => candidate.name === name)
  if (!context) {
    const names = contexts.map((candidate) => candidate.name)
    throw new ConfigError(`The kubeconfig ${where} has no context '${name}'. ${suggest(name, names)}`)
  }

  const source = `context '${name}' in ${where}`
  const missing = (what: string, entry: string): ConfigError =>
    new ConfigError(`The ${source} names the ${what} '${entry}', which is not defined. Add it, or use another context.`)
  const clusterFile = files.find(({ config }) => config.getCluster(context.cluster))
  const cluster = clusterFile?.config.getCluster(context.cluster)
  if (!cluster) throw missing('cluster', context.cluster)
  const user = files.map((file) => userIn(file, context.user)).find(Boolean)
  if (context.user && !user) throw missing('user', context.user)

  const extensions = clusterFile?.raw.clusters?.find((entry) => entry.name === cluster.name)?.cluster.extensions
  const execExtension = extensions?.find((entry) => entry.name === 'client.authentication.k8s.io/exec')?.extension
  return { source, namespace: context.namespace, cluster, execExtension, user }
}

function userIn({ path, config, raw }: ConfigFile, name: string): SelectedContext['user'] {
  const user = config.getUser(name)
  if (!user) return undefined
  return { ...raw.users?.find((entry) => entry.name === name)?.user, ...user, folder: dirname(resolve(path)) }
}

async function readConfigFile(path: string): Promise<ConfigFile> {
  const text = await readText(path, 'the kubeconfig')
  const config = new KubeConfig()
  try {
    // As kubectl does, read only the first YAML document, and use the last value of a repeated key.
    const raw: unknown = loadAll(text, { json: true })[0] ?? {}
    if (typeof raw !== 'object' || raw === null || Array.isArray(raw)) throw new Error('it is not a YAML mapping')
    config.loadFromString(JSON.stringify(raw))
    config.makePathsAbsolute(dirname(resolve(path)))
    return { path, config, raw }
  } catch (error) {
    // A YAML error's own message quotes the lines around the fault, which may hold a token.
    const problem =
      error instanceof YAMLException ? `it is not YAML near line ${(error.mark?.line ?? 0) + 1}` : messageOf(error)
    throw new ConfigError(
      `Cannot use the kubeconfig ${path}: ${problem}. Mend it, or point KUBECONFIG at another file.`,
    )
  }
}
