import {
  checkOptions,
  type ChildManifest,
  type ChildPolicy,
  type ChildWithPolicy,
  ConfigError,
} from '@keelson/contracts'

/**
 * Gives a child a policy.
 *
 * @example
 * child({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData: { password } }, { createOnly: true })
 */
export function child(manifest: ChildManifest, policy: ChildPolicy = {}): ChildWithPolicy {
  checkOptions(policy, ['createOnly', 'hold', 'keep', 'replace', 'adopt'], 'child')
  if (policy.replace && (policy.keep || policy.createOnly))
    throw new ConfigError("A child's 'replace' deletes it, which 'keep' and 'createOnly' forbid. Choose one.")
  return { manifest, policy }
}
