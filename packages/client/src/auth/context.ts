// Selects a context from a list of kubeconfig files, with its cluster and its user.

import { dirname, resolve } from 'node:path'
import { ConfigError, suggest } from '@keelson/contracts'
import type { JsonObject } from '@keelson/patch'
import { type Cluster, newClusters, newUsers, type User } from '@kubernetes/client-node/dist/config_types.js'
import { entriesIn, isTrue, readKubeconfig, type Section, textOf } from './kubeconfig-file.ts'

/** The fields that kubectl knows and @kubernetes/client-node does not. They keep the names that they have in the file. */
interface NewerUserFields {
  readonly tokenFile?: string
  readonly 'as-uid'?: string
  readonly 'as-groups'?: string[]
  readonly 'as-user-extra'?: Record<string, string[]>
}

interface NewerClusterFields {
  readonly 'disable-compression'?: boolean
  readonly extensions?: readonly { readonly name: string; readonly extension: unknown }[]
}

/** Where an entry was found. Its paths are relative to that folder. */
interface Origin {
  readonly path: string
  readonly folder: string
}

export interface SelectedContext {
  readonly source: string
  readonly namespace: string | undefined
  readonly cluster: Cluster & NewerClusterFields & Origin
  readonly user: (User & NewerUserFields & Origin) | undefined
}

/**
 * Selects the context `wanted`, or the current one. As in kubectl, the first file that defines a name wins, and entries
 * that the context does not use may be incomplete. Returns undefined if the files define nothing at all.
 */
export async function selectContext(
  paths: readonly string[],
  wanted: string | undefined,
): Promise<SelectedContext | undefined> {
  const files = await Promise.all(paths.map(async (path) => ({ path, document: await readKubeconfig(path) })))
  const all = (section: Section): ({ readonly name: string; readonly content: JsonObject } & Origin)[] =>
    files.flatMap(({ path, document }) =>
      entriesIn(document, section).map(([name, content]) => ({ name, content, path, folder: dirname(resolve(path)) })),
    )
  const where = paths.join(', ')
  const name = wanted || files.map(({ document }) => textOf(document['current-context'])).find(Boolean)
  if (!name && all('cluster').length === 0) return undefined
  if (!name)
    throw new ConfigError(`The kubeconfig ${where} has no current context. Run \`kubectl config use-context\`.`)
  const context = all('context').find((entry) => entry.name === name)?.content
  if (!context) {
    const names = all('context').map((entry) => entry.name)
    throw new ConfigError(`The kubeconfig ${where} has no context '${name}'. ${suggest(name, names)}`)
  }

  const source = `context '${name}' in ${where}`
  const [cluster, user] = (['cluster', 'user'] as const).map((section) => {
    const entry = all(section).find((other) => other.name === textOf(context[section]))
    if (entry || (section === 'user' && !context.user)) return entry
    throw new ConfigError(
      `The ${source} names the ${section} '${textOf(context[section])}', which is not defined. Add it, or use another context.`,
    )
  })
  if (typeof cluster?.content.server !== 'string' || cluster.content.server === '')
    throw new ConfigError(`The cluster of the ${source} has no server. Add its URL.`)
  const flags = {
    'insecure-skip-tls-verify': isTrue(cluster.content['insecure-skip-tls-verify']),
    'disable-compression': isTrue(cluster.content['disable-compression']),
  }
  const content = { ...cluster.content, ...flags }
  return {
    source,
    namespace: textOf(context.namespace) || undefined,
    cluster: { ...content, ...(newClusters([{ name: 'selected', cluster: content }])[0] as Cluster), ...cluster },
    user: user && { ...user.content, ...(newUsers([{ name: 'selected', user: user.content }])[0] as User), ...user },
  }
}
