import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { ConfigError } from '@keelson/contracts'
import type { Access } from './access.ts'
import { inClusterAccess, SERVICE_ACCOUNT_DIR } from './in-cluster.ts'

export interface LocateOptions {
  /**
   * The path of a kubeconfig, or a list of paths as in KUBECONFIG.
   * Default: KUBECONFIG, then `~/.kube/config`, then the Pod's service account.
   */
  readonly kubeconfig?: string
  /** The kubeconfig context to use. Default: the current context. */
  readonly context?: string
  /**
   * Where the Pod's `token`, `ca.crt` and `namespace` are mounted, if not in the usual place. Default:
   * `/var/run/secrets/kubernetes.io/serviceaccount`.
   */
  readonly serviceAccountDir?: string
}

/** A container may run as a user that /etc/passwd does not list, and who therefore has no home. */
function homeOfUser(): string {
  try {
    return homedir()
  } catch {
    return '/'
  }
}

/**
 * Finds the cluster as kubectl does. If a kubeconfig was named explicitly and does not exist, this throws instead of
 * falling back to another cluster.
 */
export async function locateCluster(options: LocateOptions, env: NodeJS.ProcessEnv): Promise<Access> {
  if (options.kubeconfig === '') throw new ConfigError('The kubeconfig path is empty. Give a path, or leave it out.')
  const named = options.kubeconfig ?? env.KUBECONFIG
  const listed = options.kubeconfig && existsSync(options.kubeconfig) ? [options.kubeconfig] : named?.split(delimiter)
  const paths = named && listed ? listed.filter(Boolean) : [join(env.HOME || homeOfUser(), '.kube', 'config')]
  const present = [...new Set(paths)].filter((path) => existsSync(path))
  if (present.length > 0) {
    // Imported lazily, because an operator in a Pod needs no YAML parser.
    const { kubeconfigAccess } = await import('./kubeconfig.ts')
    const access = await kubeconfigAccess(present, options.context)
    if (access) return access
    if (named || !env.KUBERNETES_SERVICE_HOST)
      throw new ConfigError(
        `The kubeconfig ${present.join(', ')} has no current context, and no cluster. Point KUBECONFIG at another file.`,
      )
  } else if (named || options.context) {
    throw new ConfigError(`The kubeconfig ${paths.join(', ')} does not exist. Point KUBECONFIG at an existing file.`)
  }
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = env
  if (host) return inClusterAccess(host, port, options.serviceAccountDir ?? SERVICE_ACCOUNT_DIR)
  throw new ConfigError(
    `No cluster is configured: KUBECONFIG is not set, ${paths.join(', ')} does not exist, and this is not a Pod. ` +
      'Point KUBECONFIG at the kubeconfig of a cluster.',
  )
}
