// Loads a certificate from files that someone else maintains. The files are polled rather than watched, because polling
// works however they are replaced.

import { X509Certificate } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { type Clock, ConfigError, messageOf } from '@keelson/contracts'
import type { CertificateFiles } from '../options.ts'
import { type CertificateSource, checkPair, expiryOf, type Pair } from './x509.ts'

export function fromFiles({ certFile, keyFile }: CertificateFiles, clock: Clock): CertificateSource {
  return async () => {
    try {
      const pair: Pair = { cert: await readFile(certFile, 'utf8'), key: await readFile(keyFile, 'utf8') }
      checkPair(pair)
      if (expiryOf(pair) <= clock.now()) throw new Error('the certificate has expired')
      const leaf = new X509Certificate(pair.cert)
      return { pair, trusted: leaf.verify(leaf.publicKey) ? leaf.toString() : undefined }
    } catch (error) {
      throw new ConfigError(
        `Cannot use the certificate ${certFile} with the key ${keyFile}: ${messageOf(error)}. Put a valid pair there, in PEM.`,
      )
    }
  }
}

/** Reads a CA file. Returns only its certificates, because the file may hold a private key too. */
export async function readAuthorities(file: string): Promise<string> {
  try {
    const blocks = (await readFile(file, 'utf8')).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g)
    if (!blocks) throw new Error('it holds no certificate')
    return blocks.map((block) => new X509Certificate(block).toString()).join('')
  } catch (error) {
    throw new ConfigError(`Cannot use the CAs in ${file}: ${messageOf(error)}. Put their certificates there, in PEM.`)
  }
}
