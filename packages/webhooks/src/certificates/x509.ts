// Generates certificates. This is the only module that loads the `selfsigned` package.

import { createPublicKey, X509Certificate } from 'node:crypto'
import { isIP } from 'node:net'
import { createSecureContext } from 'node:tls'

/** A certificate and its private key, in PEM. */
export interface Pair {
  readonly cert: string
  readonly key: string
}

export interface Validity {
  readonly now: number
  readonly lifetime: number
}

/** Returns the current certificate and key to serve, and the CAs with which callers can verify them. */
export type CertificateSource = () => Promise<{ readonly pair: Pair; readonly trusted: string | undefined }>

/** Certificates are backdated, because the API server's clock may be behind ours. */
const BACKDATE_MS = 3_600_000

async function generate(commonName: string, { now, lifetime }: Validity, options: object): Promise<Pair> {
  const { default: selfsigned } = await import('selfsigned')
  const { cert, private: key } = await selfsigned.generate([{ name: 'commonName', value: commonName }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(now - BACKDATE_MS),
    notAfterDate: new Date(now + lifetime),
    ...options,
  })
  return { cert: `${cert.trim()}\n`, key }
}

/**
 * Creates a CA, or renews the CA whose `key` is given. A renewal keeps the key and the name, so that the old and the
 * new CA certificate verify the same server certificates.
 */
export function makeAuthority(validity: Validity, key?: string): Promise<Pair> {
  return generate('keelson-webhook-ca', validity, {
    keyPair: key && { privateKey: key, publicKey: createPublicKey(key).export({ type: 'spki', format: 'pem' }) },
    extensions: [
      { name: 'basicConstraints', cA: true, pathLenConstraint: 0, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  })
}

export function makeServerPair(ca: Pair, hostname: string, validity: Validity): Promise<Pair> {
  return generate('keelson-webhook', validity, {
    ca,
    extensions: [
      { name: 'basicConstraints', cA: false, critical: true },
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames: [isIP(hostname) ? { type: 7, ip: hostname } : { type: 2, value: hostname }] },
    ],
  })
}

export function expiryOf({ cert }: Pick<Pair, 'cert'>): number {
  return new X509Certificate(cert).validToDate.getTime()
}

export function needsRenewal(pair: Pair, { now, lifetime }: Validity): boolean {
  return expiryOf(pair) - now < lifetime / 3
}

/** Throws unless the certificate and the key can be parsed and belong together. The error quotes neither. */
export function checkPair(pair: Pair): void {
  createSecureContext(pair)
  if (!new X509Certificate(pair.cert).publicKey.equals(createPublicKey(pair.key)))
    throw new Error('the key is not that of the certificate')
}
