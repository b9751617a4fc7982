// The `oidc` auth-provider. It shares its tokens with kubectl through the kubeconfig, because an issuer may accept each
// refresh token only once.

import type { JsonObject } from '@keelson/patch'
import type { Credentials, LoadCredentials } from './access.ts'
import { editKubeconfig, entriesIn, readKubeconfig } from './kubeconfig-file.ts'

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

/** The kubeconfig's user that has the provider. */
interface Holder {
  readonly name: string
  readonly path: string
  readonly folder: string
}

function providerIn(document: JsonObject, { name }: Holder): OidcConfig | undefined {
  const [, user] = entriesIn(document, 'user').find(([other]) => other === name) ?? []
  return (user?.['auth-provider'] as { config?: OidcConfig } | undefined)?.config
}

export function oidcCredentials(initial: OidcConfig, holder: Holder): LoadCredentials {
  let config = initial
  /** The id token that the file had when we last read or wrote it. */
  let stored = initial['id-token']
  return async ({ now, rejected, signal }): Promise<Credentials> => {
    const isStale = (): boolean =>
      (rejected !== undefined && rejected.token === config['id-token']) ||
      expiryOf(config['id-token']) - EARLY_MS <= now
    const onDisk = isStale() ? providerIn(await readKubeconfig(holder.path).catch(() => ({})), holder) : undefined
    if (onDisk && onDisk['id-token'] !== stored) [config, stored] = [onDisk, onDisk['id-token']]
    if (isStale()) {
      const tokens = await (await import('./oidc-refresh.ts')).refresh(config, holder.folder, signal)
      config = { ...config, ...tokens }
      // A file that cannot be written, such as a mounted Secret, is shared with nobody. The tokens then stay in memory.
      await editKubeconfig(holder.path, (document) => Object.assign(providerIn(document, holder) ?? {}, tokens)).then(
        () => (stored = tokens['id-token']),
        () => {},
      )
    }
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
