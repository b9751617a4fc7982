// Makes Node verify a server as Go does.

import { X509Certificate } from 'node:crypto'
import { isIP } from 'node:net'
import { checkServerIdentity, type ConnectionOptions, getCACertificates } from 'node:tls'
import type { Credentials, Endpoint } from '../auth/access.ts'

/** Go trusts each certificate that it is given, whether or not it is a root. With none given, it uses the system's store. */
export function trustIn(ca: string | undefined): ConnectionOptions {
  const trusted = ca ? certificatesIn(ca) : [...getCACertificates('default'), ...getCACertificates('system')]
  return { ca: trusted, allowPartialTrustChain: true }
}

/** OpenSSL stops at the first block of a bundle that it cannot read, and Go skips it. */
function certificatesIn(bundle: string): string[] {
  const blocks = bundle.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? []
  return blocks.flatMap((block) => {
    try {
      return new X509Certificate(block).toString()
    } catch {
      return []
    }
  })
}

export function tlsOptionsOf({ serverName, insecure }: Endpoint, { ca, cert, key }: Credentials): ConnectionOptions {
  return {
    ...trustIn(ca),
    cert,
    key,
    rejectUnauthorized: !insecure,
    // An IP address may not be sent as the server's name, but the certificate can still be checked against it.
    ...(serverName && !isIP(serverName) && { servername: serverName }),
    ...(serverName && { checkServerIdentity: (_host, presented) => checkServerIdentity(serverName, presented) }),
  }
}
