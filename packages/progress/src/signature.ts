// Signs the stored text of a state. The signature is the text's last member, and covers all that comes before it. So it
// can be checked before anything is parsed, and a release that knows nothing of it still reads the state.

import type { Signer } from '@keelson/contracts'

/** `current` and `older` are valid signatures, made with the first key and with another one. */
export type Signed = 'current' | 'older' | 'unsigned' | 'invalid'

export interface StateSigner extends Pick<Signer, 'keyId' | 'acceptsUnsigned'> {
  /** How many bytes a signature adds. */
  readonly bytes: number
  sign(text: string): string
  check(text: string): Signed
}

const MEMBER = ',"signature":"'
const TRAILER = /^,"signature":"(([\w-]{8})\.[\w-]{43})"}$/
const TRAILER_LENGTH = MEMBER.length + 8 + 1 + 43 + 2

/** Returns the id of the key that a stored state claims to be signed with. */
export function keyIdIn(text: string): string | undefined {
  return TRAILER.exec(text.slice(-TRAILER_LENGTH))?.[2]
}

/** The text names the object's namespace, name and uid. The operator and the kind are signed along with it. */
export function stateSigner(
  signer: Signer,
  operator: string,
  { group, kind }: { readonly group: string; readonly kind: string },
): StateSigner {
  const context = `state\n${operator}\n${group}/${kind}\n`
  return {
    keyId: signer.keyId,
    acceptsUnsigned: signer.acceptsUnsigned,
    bytes: TRAILER_LENGTH - 1,
    sign: (text) => `${text.slice(0, -1)}${MEMBER}${signer.sign(context + text)}"}`,
    check(text): Signed {
      const [, signature, keyId] = TRAILER.exec(text.slice(-TRAILER_LENGTH)) ?? []
      if (signature === undefined) return text.includes(MEMBER) ? 'invalid' : 'unsigned'
      if (!signer.verifies(`${context}${text.slice(0, -TRAILER_LENGTH)}}`, signature)) return 'invalid'
      return keyId === signer.keyId ? 'current' : 'older'
    },
  }
}
