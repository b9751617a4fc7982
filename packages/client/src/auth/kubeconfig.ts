import { resolve } from 'node:path'
import { ConfigError } from '@keelson/contracts'
import {
  type Access,
  type Credentials,
  type LoadContext,
  type LoadCredentials,
  readPem,
  readText,
  REREAD_MS,
} from './access.ts'
import { type ExecConfig, runExecPlugin } from './exec.ts'
import { selectContext, type SelectedContext } from './kubeconfig-files.ts'
import { type OidcConfig, oidcCredentials } from './oidc.ts'

type User = NonNullable<SelectedContext['user']>

export async function kubeconfigAccess(paths: readonly string[], context: string | undefined): Promise<Access> {
  const selected = await selectContext(paths, context)
  const { cluster, user } = selected
  const loadCa = (): Promise<string | undefined> => readPem(cluster.caData, cluster.caFile, 'the certificate authority')
  const provider = user && providerOf(user, selected, loadCa)
  return {
    endpoint: {
      server: cluster.server,
      namespace: selected.namespace ?? 'default',
      source: selected.source,
      insecure: cluster.skipTLSVerify,
      serverName: cluster.tlsServerName,
      proxy: cluster.proxyUrl,
      headers: user && impersonationHeaders(user, selected.source),
    },
    loadCa,
    async load(loading): Promise<Credentials> {
      if (!user) return {}
      const own = await ownCredentials(user, loading)
      // As in kubectl, the plugin does not run if the kubeconfig gives a token directly. A client certificate from the
      // kubeconfig is sent together with the plugin's token.
      return provider && !own.token ? { ...own, expiresAt: undefined, ...(await provider(loading)) } : own
    },
  }
}

async function ownCredentials(user: User, { now }: LoadContext): Promise<Credentials> {
  const tokenFile = user.tokenFile && resolve(user.folder, user.tokenFile)
  return {
    token: tokenFile ? await readText(tokenFile, 'the token file') : user.token,
    cert: await readPem(user.certData, user.certFile, 'the client certificate'),
    key: await readPem(user.keyData, user.keyFile, 'the client key'),
    basic: user.username ? `${user.username}:${user.password ?? ''}` : undefined,
    expiresAt: new Date(now + REREAD_MS),
  }
}

function providerOf(user: User, selected: SelectedContext, loadCa: Access['loadCa']): LoadCredentials | undefined {
  const { cluster, execExtension, source } = selected
  if (user.exec) {
    return async ({ signal }) => {
      const ca = await loadCa()
      const clusterInfo = {
        server: cluster.server,
        'tls-server-name': cluster.tlsServerName,
        'insecure-skip-tls-verify': cluster.skipTLSVerify,
        'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
        'proxy-url': cluster.proxyUrl,
        config: execExtension,
      }
      return runExecPlugin(user.exec as ExecConfig, { folder: user.folder, clusterInfo, signal })
    }
  }
  const provider = user.authProvider as { name: string; config?: OidcConfig } | null | undefined
  if (!provider) return undefined
  if (provider.name === 'oidc') return oidcCredentials(provider.config ?? {}, user.folder)
  const unsupported = `The ${source} uses the auth-provider '${provider.name}', which Kubernetes has retired.`
  return () => Promise.reject(new ConfigError(`${unsupported} Switch to your provider's exec plugin.`))
}

function impersonationHeaders(user: User, source: string): Record<string, string | string[]> {
  const headers: Record<string, string | string[]> = {}
  if (user['as-uid']) headers['impersonate-uid'] = user['as-uid']
  if (user['as-groups']?.length) headers['impersonate-group'] = user['as-groups']
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`impersonate-extra-${encodeURIComponent(key).toLowerCase()}`] = values
  }
  if (user.impersonateUser) return { ...headers, 'impersonate-user': user.impersonateUser }
  if (Object.keys(headers).length === 0) return headers
  throw new ConfigError(`The ${source} impersonates groups, a uid or extras, but no user. Add 'as'.`)
}
