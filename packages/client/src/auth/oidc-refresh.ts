// Trades a refresh token for a new id token. This module is loaded only when that is needed.

import { resolve } from 'node:path'
import { ConfigError, messageOf } from '@keelson/contracts'
import {
  allowInsecureRequests,
  type ClientAuth,
  ClientSecretPost,
  Configuration,
  customFetch,
  type CustomFetch,
  discovery,
  None,
  refreshTokenGrant,
  ResponseBodyError,
} from 'openid-client'
import { fetch } from 'undici'
import { agentFor } from '../transport/connections.ts'
import { proxyFromEnv } from '../transport/proxy.ts'
import { trustIn } from '../transport/tls.ts'
import { readPem } from './access.ts'
import type { OidcConfig } from './oidc.ts'

type Tokens = Required<Pick<OidcConfig, 'id-token' | 'refresh-token'>>

export async function refresh(config: OidcConfig, folder: string, signal: AbortSignal): Promise<Tokens> {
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
  const dispatcher = agentFor(proxyFromEnv(issuer, process.env), trustIn(ca))

  // client-go checks neither the issuer's name nor the id token, and leaves that to the API server. The library would
  // refuse some issuers that work with kubectl, so it is shown only what it needs of each answer.
  let granted: { readonly id_token?: string; readonly refresh_token?: string } | undefined
  const send: CustomFetch = async (url, { method, headers, body }) => {
    const response = await fetch(url, { method, headers, body: body as string | undefined, dispatcher, signal })
    // A parse error is discarded, because its message would quote the tokens.
    const answer = (await response.json().catch(() => ({}))) as object
    if (!response.ok) return Response.json(answer, { status: response.status })
    if (method === 'GET') return Response.json({ issuer, ...answer })
    granted = answer
    return Response.json({ access_token: 'unused', token_type: 'bearer' })
  }
  try {
    const options = { [customFetch]: send, execute: [allowInsecureRequests] }
    const url = new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`)
    const server = (await discovery(url, id, undefined, undefined, options)).serverMetadata()
    const grantWith = (auth: ClientAuth): Promise<unknown> => {
      const client = Object.assign(new Configuration(server, id, undefined, auth), { [customFetch]: send })
      allowInsecureRequests(client)
      return refreshTokenGrant(client, token)
    }
    // As client-go does, try the client's credentials in the header first, and then in the body.
    await grantWith(basicAuth(id, secret ?? '')).catch(() => grantWith(secret ? ClientSecretPost(secret) : None()))
    if (!granted?.id_token) throw new Error('the issuer sent no id_token')
    return { 'id-token': granted.id_token, 'refresh-token': granted.refresh_token || token }
  } catch (error) {
    signal.throwIfAborted()
    const { cause } = error as Error
    throw failed(
      error instanceof ResponseBodyError
        ? `the issuer answered ${error.error}`
        : messageOf(cause instanceof Error ? (cause.cause ?? cause) : error),
    )
  } finally {
    await dispatcher.destroy()
  }
}

/** The library's own form also escapes `-`, `_` and `.`, which some issuers do not unescape. */
function basicAuth(id: string, secret: string): ClientAuth {
  const pair = [id, secret].map((text) => encodeURIComponent(text).replaceAll('%20', '+')).join(':')
  return (_server, _client, _body, headers) => headers.set('authorization', `Basic ${btoa(pair)}`)
}
