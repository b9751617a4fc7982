// The `oidc` auth-provider. The implementation in KubeConfig is not used because it does not send the client secret,
// and it refreshes the token on every request.

import { resolve } from 'node:path'
import { ConfigError, messageOf } from '@keelson/contracts'
import { proxyFromEnv } from '../transport/proxy.ts'
import { type Credentials, type LoadCredentials, readPem } from './access.ts'

export type OidcConfig = Partial<
  Record<
    | 'id-token'
    | 'refresh-token'
    | 'client-id'
    | 'client-secret'
    | 'idp-issuer-url'
    | 'idp-certificate-authority'
    | 'idp-certificate-authority-data',
    string
  >
>

const EARLY_MS = 10_000

/** Refreshed tokens are kept in memory; the kubeconfig is never written. */
export function oidcCredentials(initial: OidcConfig, folder: string): LoadCredentials {
  let config = initial
  return async ({ now, rejected, signal }): Promise<Credentials> => {
    if (rejected || expiryOf(config['id-token']) - EARLY_MS <= now) config = await refreshed(config, folder, signal)
    return { token: config['id-token'], expiresAt: new Date(expiryOf(config['id-token'])) }
  }
}

function expiryOf(token: string | undefined): number {
  try {
    const claims = JSON.parse(Buffer.from(token?.split('.')[1] ?? '', 'base64url').toString()) as { exp?: number }
    return (claims.exp ?? 0) * 1000
  } catch {
    return 0
  }
}

async function refreshed(config: OidcConfig, folder: string, signal: AbortSignal): Promise<OidcConfig> {
  const { 'idp-issuer-url': issuer, 'client-id': id, 'client-secret': secret, 'refresh-token': token } = config
  const failed = (problem: string): ConfigError =>
    new ConfigError(`Cannot refresh the OIDC token: ${problem}. Log in again to renew your kubeconfig.`)
  if (!issuer || !id || !token) throw failed('that needs idp-issuer-url, client-id and refresh-token')

  const caFile = config['idp-certificate-authority']
  const ca = await readPem(
    config['idp-certificate-authority-data'],
    caFile && resolve(folder, caFile),
    "the issuer's CA",
  )
  const [{ request }, { agentFor }] = await Promise.all([import('undici'), import('../transport/undici-connection.ts')])
  const dispatcher = agentFor(proxyFromEnv(issuer, process.env), { ca })
  const ask = async (url: string, options: Parameters<typeof request>[1] = {}): Promise<Record<string, string>> => {
    const { statusCode, body } = await request(url, { ...options, dispatcher, signal })
    if (statusCode !== 200) throw new Error(`${url} answered ${statusCode}`)
    // Discard a JSON parse error, because its message would quote the tokens.
    return body.json().catch(() => ({})) as Promise<Record<string, string>>
  }
  try {
    const { token_endpoint: endpoint } = await ask(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`)
    if (!endpoint) throw new Error('the issuer names no token endpoint')
    const basic = secret && Buffer.from(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`).toString('base64')
    const answer = await ask(endpoint, {
      method: 'POST',
      headers: {
        'content-type': 'application/x-www-form-urlencoded',
        ...(basic && { authorization: `Basic ${basic}` }),
      },
      body: new URLSearchParams({ grant_type: 'refresh_token', refresh_token: token, client_id: id }).toString(),
    })
    if (!answer.id_token) throw new Error('the issuer sent no id_token')
    return { ...config, 'id-token': answer.id_token, 'refresh-token': answer.refresh_token ?? token }
  } catch (error) {
    signal.throwIfAborted()
    throw failed(messageOf(error))
  } finally {
    await dispatcher.destroy()
  }
}
