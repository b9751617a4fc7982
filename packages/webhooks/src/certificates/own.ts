// A certificate of the operator's own making. Replicas share only the CA, and each signs a certificate for itself.

import { ApiError, type Client, type Clock, ConfigError } from '@keelson/contracts'
import {
  type CertificateSource,
  checkPair,
  isDue,
  makeAuthority,
  makeServerPair,
  type Pair,
  type Validity,
} from './x509.ts'

/** Gives the CA, having made or renewed it if need be. */
export type Authority = (validity: Validity) => Promise<Pair>

interface Secret {
  metadata: { name: string; namespace?: string; labels?: Record<string, string>; resourceVersion?: string }
  type?: string
  data?: Record<string, string>
}

const MANAGED_BY = 'app.kubernetes.io/managed-by'
/** After the CA's key has changed, how many checks the leader gets to tell the API server before we rely on it. */
const CHECKS_TO_SETTLE = 4
const MAX_RACES = 5

export function inMemory(): Authority {
  let ca: Pair | undefined
  return async (validity) => (ca = ca && !isDue(ca, validity) ? ca : await makeAuthority(validity, ca?.key))
}

export function inSecret(client: Client, name: string, namespace: string): Authority {
  const secrets = client.resource<Secret>('v1/secrets')
  const dataOf = ({ cert, key }: Pair): Secret['data'] => ({ 'tls.crt': btoa(cert), 'tls.key': btoa(key) })

  function pairIn({ metadata, data = {} }: Secret): Pair {
    const pair = { cert: atob(data['tls.crt'] ?? ''), key: atob(data['tls.key'] ?? '') }
    try {
      checkPair(pair)
      if (metadata.labels?.[MANAGED_BY] === 'keelson') return pair
    } catch {
      // Reported below.
    }
    throw new ConfigError(
      `The Secret ${namespace}/${name} does not hold a CA that Keelson made. Delete it, or choose another with webhooks.certificate.secret.`,
    )
  }

  async function once(validity: Validity): Promise<Pair> {
    const secret = await secrets.find(name, { namespace })
    const stored = secret && pairIn(secret)
    if (stored && !isDue(stored, validity)) return stored
    const ca = await makeAuthority(validity, stored?.key)
    const data = dataOf(ca)
    if (secret) await secrets.patch(secret, { metadata: { resourceVersion: secret.metadata.resourceVersion }, data })
    else
      await secrets.create({
        metadata: { name, namespace, labels: { [MANAGED_BY]: 'keelson' } },
        type: 'kubernetes.io/tls',
        data,
      })
    return ca
  }

  return async (validity) => {
    for (let races = 1; ; races++) {
      try {
        return await once(validity)
      } catch (error) {
        if (!(error instanceof ApiError && error.code === 409) || races === MAX_RACES) throw error
      }
    }
  }
}

export function signedBy(
  authority: Authority,
  hostname: string,
  clock: Clock,
  { lifetime, checkInterval }: { readonly lifetime: number; readonly checkInterval: number },
): CertificateSource {
  let serving: { readonly pair: Pair; readonly ca: Pair } | undefined
  /** The CA before the Secret was deleted. Other replicas may still depend on it for a while. */
  let former: { readonly ca: Pair; readonly since: number } | undefined
  let latest: Pair | undefined

  return async () => {
    const validity = { now: clock.now(), lifetime }
    const ca = await authority(validity)
    if (latest && serving && ca.key !== latest.key) former = { ca: serving.ca, since: validity.now }
    latest = ca
    const settled = former ? (validity.now - former.since) / (CHECKS_TO_SETTLE * checkInterval) : Infinity
    if (!serving || (serving.ca.key === ca.key ? isDue(serving.pair, validity) : settled >= 1))
      serving = { ca, pair: await makeServerPair(ca, hostname, validity) }
    else if (serving.ca.key === ca.key) serving = { ...serving, ca }
    return { pair: serving.pair, trusted: ca.cert + (former && settled < 2 ? former.ca.cert : '') }
  }
}
