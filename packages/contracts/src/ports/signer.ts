/** Signs what the operator stores on objects, so that those who may edit the objects cannot forge it. */
export interface Signer {
  /** Names the key that signs. It begins each signature, and reveals nothing about the key. */
  readonly keyId: string
  /** What has no valid signature is accepted all the same. */
  readonly acceptsUnsigned: boolean
  /** Returns `<keyId>.<HMAC>`, which needs no escaping in JSON. */
  sign(text: string): string
  /** Whether any of the keys has made this signature for this text. */
  verifies(text: string, signature: string): boolean
}
