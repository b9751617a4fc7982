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
import { selectContext, type SelectedContext } from './context.ts'
import { type ExecConfig, runExecPlugin } from './exec.ts'
import { SERVICE_ACCOUNT_DIR } from './in-cluster.ts'
import { type OidcConfig, oidcCredentials } from './oidc.ts'

type User = NonNullable<SelectedContext['user']>

/** Returns undefined if the files define no cluster. */
export async function kubeconfigAccess(
  paths: readonly string[],
  context: string | undefined,
): Promise<Access | undefined> {
  const selected = await selectContext(paths, context)
  if (!selected) return undefined
  const { cluster, source } = selected
  const server = serverOf(cluster)
  // kubectl sends no credentials without TLS.
  const user = server.startsWith('http:') ? undefined : selected.user
  const loadCa = (): Promise<string | undefined> =>
    readPem(cluster.caData, fileIn(cluster, cluster.caFile), 'the certificate authority')
  const provider = user && providerOf(user, selected, loadCa)
  return {
    endpoint: {
      server,
      namespace: selected.namespace ?? 'default',
      source,
      isInCluster: user?.tokenFile === `${SERVICE_ACCOUNT_DIR}/token`,
      insecure: cluster.skipTLSVerify,
      serverName: cluster.tlsServerName || undefined,
      proxy: cluster.proxyUrl || undefined,
      isUncompressed: cluster['disable-compression'],
      headers: selected.user && impersonationHeaders(selected.user, source),
    },
    loadCa,
    async load(loading): Promise<Credentials> {
      if (!user) return {}
      const own = await ownCredentials(user, loading)
      // As in kubectl, an exec plugin runs only for a user that has no other credentials.
      const isSuperseded = Boolean(own.token || user.username || (user.exec && own.cert))
      return provider && !isSuperseded ? { ...own, expiresAt: undefined, ...(await provider(loading)) } : own
    },
  }
}

function fileIn({ folder }: { readonly folder: string }, path: string | undefined): string | undefined {
  return path ? resolve(folder, path) : undefined
}

/** kubectl takes a server without a scheme for plain HTTP. With a CA, that is surely a mistake, and is reported later. */
function serverOf({ server, caData, caFile }: SelectedContext['cluster']): string {
  return server.includes('://') || caData || caFile
    ? server.replace(/^\w+:\/\//, (scheme) => scheme.toLowerCase())
    : `http://${server}`
}

async function ownCredentials(user: User, { now }: LoadContext): Promise<Credentials> {
  const tokenFile = fileIn(user, user.tokenFile)
  const fromFile = tokenFile && readText(tokenFile, 'the token file')
  return {
    // A token that is given both ways is read from the file, as long as that has one.
    token:
      fromFile && user.token ? (await fromFile.catch(() => '')).trim() || user.token : (await fromFile) || user.token,
    cert: await readPem(user.certData, fileIn(user, user.certFile), 'the client certificate'),
    key: await readPem(user.keyData, fileIn(user, user.keyFile), 'the client key'),
    ...(user.username && { basic: `${user.username}:${user.password ?? ''}` }),
    expiresAt: new Date(now + REREAD_MS),
  }
}

function providerOf(
  user: User,
  { cluster, source }: SelectedContext,
  loadCa: Access['loadCa'],
): LoadCredentials | undefined {
  if (user.exec) {
    return async ({ signal }) => {
      const ca = await loadCa()
      const clusterInfo = {
        server: cluster.server,
        'tls-server-name': cluster.tlsServerName,
        'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
        'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
        'proxy-url': cluster.proxyUrl,
        'disable-compression': cluster['disable-compression'] || undefined,
        config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension ?? null,
      }
      return runExecPlugin(user.exec as ExecConfig, { folder: user.folder, clusterInfo, signal })
    }
  }
  const provider = user.authProvider as { name: string; config?: OidcConfig } | null | undefined
  if (!provider) return undefined
  if (provider.name === 'oidc') return oidcCredentials(provider.config ?? {}, user)
  const unsupported = `The ${source} uses the auth-provider '${provider.name}', which Kubernetes has retired.`
  return () => Promise.reject(new ConfigError(`${unsupported} Switch to your provider's exec plugin.`))
}

/** Node writes a header as Latin-1, and the server reads it as UTF-8. */
const asHeader = (text: string): string => Buffer.from(String(text)).toString('latin1')

function impersonationHeaders(user: User, source: string): Record<string, string | string[]> {
  const headers: Record<string, string | string[]> = {}
  if (user['as-uid']) headers['impersonate-uid'] = asHeader(user['as-uid'])
  if (user['as-groups']?.length) headers['impersonate-group'] = user['as-groups'].map(asHeader)
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`impersonate-extra-${encodeURIComponent(key).toLowerCase()}`] = values.map(asHeader)
  }
  if (user.impersonateUser) return { ...headers, 'impersonate-user': asHeader(user.impersonateUser) }
  if (Object.keys(headers).length === 0) return headers
  throw new ConfigError(`The ${source} impersonates groups, a uid or extras, but no user. Add 'as'.`)
}
