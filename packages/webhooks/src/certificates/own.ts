// Certificates that the operator generates itself. Replicas share only the CA, and each signs its own certificate.

import { Fights } from '@keelson/causation'
import { ApiError, type Client, type Clock, ConfigError } from '@keelson/contracts'
import type { FightReporting } from '../configuration/write-tracker.ts'
import {
  type CertificateSource,
  checkPair,
  makeAuthority,
  makeServerPair,
  needsRenewal,
  type Pair,
  type Validity,
} from './x509.ts'

/** Returns the CA, after creating or renewing it if necessary. */
export type Authority = (validity: Validity) => Promise<Pair>

interface Secret {
  metadata: { name: string; namespace?: string; labels?: Record<string, string>; resourceVersion?: string }
  type?: string
  data?: Record<string, string>
}

const MANAGED_BY = 'app.kubernetes.io/managed-by'
/**
 * How many check intervals a replica waits, after the CA's key has changed, before it serves a certificate from the new
 * CA. The leader needs that time to update the API server's `caBundle`.
 */
const CHECKS_TO_SETTLE = 4
const MAX_ATTEMPTS = 5

export function inMemory(): Authority {
  let ca: Pair | undefined
  return async (validity) => (ca = ca && !needsRenewal(ca, validity) ? ca : await makeAuthority(validity, ca?.key))
}

export function inSecret(
  client: Client,
  name: string,
  namespace: string,
  { clock, onFight }: FightReporting,
): Authority {
  const subject = `Secret ${namespace}/${name}`
  const fights = new Fights(
    () => clock.now(),
    (fight) => onFight(fight, {}),
  )
  let last: Pair | undefined
  const secrets = client.resource<Secret>('v1/secrets')
  const dataOf = ({ cert, key }: Pair): Secret['data'] => ({ 'tls.crt': btoa(cert), 'tls.key': btoa(key) })

  function pairIn({ metadata, data = {} }: Secret): Pair {
    const pair = { cert: atob(data['tls.crt'] ?? ''), key: atob(data['tls.key'] ?? '') }
    try {
      checkPair(pair)
      if (metadata.labels?.[MANAGED_BY] === 'keelson') return pair
    } catch {
      // An invalid certificate or key gets the same error as a missing label, which is thrown below.
    }
    throw new ConfigError(
      `The Secret ${namespace}/${name} does not hold a CA that Keelson made. Delete it, or choose another with webhooks.certificate.secret.`,
    )
  }

  async function once(validity: Validity): Promise<Pair> {
    const secret = await secrets.find(name, { namespace })
    const stored = secret && pairIn(secret)
    if (stored && !needsRenewal(stored, validity)) return stored
    // A GitOps tool may prune the Secret again and again, and each new CA has to be rolled out to the API server.
    const deleted = { field: undefined, manager: undefined, isAddition: false }
    if (!secret && last && fights.judge(subject, [deleted]) === 'wait') return last
    const ca = await makeAuthority(validity, stored?.key)
    const data = dataOf(ca)
    if (secret) await secrets.patch(secret, { metadata: { resourceVersion: secret.metadata.resourceVersion }, data })
    else
      await secrets.create({
        metadata: { name, namespace, labels: { [MANAGED_BY]: 'keelson' } },
        type: 'kubernetes.io/tls',
        data,
      })
    fights.noteRepair(subject)
    return ca
  }

  return async (validity) => {
    for (let attempts = 1; ; attempts++) {
      try {
        return (last = await once(validity))
      } catch (error) {
        if (!(error instanceof ApiError && error.code === 409) || attempts === MAX_ATTEMPTS) throw error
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
  /** The CA that was in use before the Secret was deleted. Other replicas may still depend on it for a while. */
  let former: { readonly ca: Pair; readonly since: number } | undefined
  let latest: Pair | undefined

  return async () => {
    const validity = { now: clock.now(), lifetime }
    const ca = await authority(validity)
    if (latest && serving && ca.key !== latest.key) former = { ca: serving.ca, since: validity.now }
    latest = ca
    const settled = former ? (validity.now - former.since) / (CHECKS_TO_SETTLE * checkInterval) : Infinity
    if (!serving || (serving.ca.key === ca.key ? needsRenewal(serving.pair, validity) : settled >= 1))
      serving = { ca, pair: await makeServerPair(ca, hostname, validity) }
    else if (serving.ca.key === ca.key) serving = { ...serving, ca }
    return { pair: serving.pair, trusted: ca.cert + (former && settled < 2 ? former.ca.cert : '') }
  }
}
