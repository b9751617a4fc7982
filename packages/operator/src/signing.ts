// The option `signing`: checks it, and makes the signer.

import { createHmac, timingSafeEqual } from 'node:crypto'
import { checkOptions, ConfigError, type Signer } from '@keelson/contracts'

/** The keys with which the operator signs the state that it stores on objects. */
export interface SigningOptions {
  /**
   * Secrets of at least 16 characters each. The first one signs, and all of them verify. A string may hold several keys,
   * separated by commas or white space. Without a key the operator refuses to start, but `keelson manifests` still works.
   *
   * @example
   * keys: process.env.KEELSON_SIGNING_KEYS
   */
  readonly keys?: string | readonly (string | undefined)[] | undefined
  /**
   * Accepts states and children without a valid signature, and signs them. Set it for one run, to turn signing on for
   * existing objects, after a rollback, or after the loss of a key. Default: false.
   */
  readonly acceptUnsigned?: boolean | undefined
}

const MIN_KEY_LENGTH = 16
const HOW_TO_MAKE = '`openssl rand -base64 32` makes one.'

export const NO_KEY =
  "The option 'signing' has no key. In a project from `keelson init`, set KEELSON_SIGNING_KEYS, or create the Secret " +
  `that the Deployment reads it from. ${HOW_TO_MAKE}`

/** Returns undefined if there is no key. */
export function signerOf(options: SigningOptions): Signer | undefined {
  checkOptions(options, ['keys', 'acceptUnsigned'], 'signing')
  const { acceptUnsigned = false } = options
  if (typeof acceptUnsigned !== 'boolean') throw new ConfigError("'signing.acceptUnsigned' must be true or false.")
  const keys = new Map(keysIn(options.keys).map((key) => [macOf(key, 'keelson key id').slice(0, 8), key]))
  const [first] = keys
  if (!first) return undefined
  const signWith = (id: string, key: string, text: string): string => `${id}.${macOf(key, text)}`
  return {
    keyId: first[0],
    acceptsUnsigned: acceptUnsigned,
    sign: (text) => signWith(...first, text),
    verifies(text, signature): boolean {
      const id = signature.slice(0, 8)
      const key = keys.get(id)
      if (key === undefined) return false
      const [expected, given] = [Buffer.from(signWith(id, key, text)), Buffer.from(signature)]
      return expected.length === given.length && timingSafeEqual(expected, given)
    },
  }
}

/** A key from a file or a Secret often ends in a newline, which must not make it another key. */
function keysIn(given: SigningOptions['keys']): string[] {
  const texts: unknown[] = [given].flat().filter((text) => text !== undefined)
  if (!texts.every((text) => typeof text === 'string'))
    throw new ConfigError("'signing.keys' must be a string or a list of strings. Read a file with the encoding 'utf8'.")
  const keys = texts.flatMap((text) => text.split(/[\s,]+/)).filter(Boolean)
  const short = keys.findIndex((key) => key.length < MIN_KEY_LENGTH)
  if (short >= 0)
    throw new ConfigError(
      `Key ${short + 1} of 'signing.keys' has fewer than ${MIN_KEY_LENGTH} characters. Commas and white space separate keys. ${HOW_TO_MAKE}`,
    )
  return keys
}

function macOf(key: string, text: string): string {
  return createHmac('sha256', key).update(text).digest('base64url')
}
