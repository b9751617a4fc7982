import {
  checkOptions,
  type ChildList,
  type ChildManifest,
  type ChildPolicy,
  type ChildWithPolicy,
  ConfigError,
} from '@keelson/contracts'
import { isJsonObject } from '@keelson/patch'

/**
 * Attaches a policy to a child's manifest. The policy controls how Keelson creates, updates and deletes the child.
 *
 * @example
 * child({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData: { password } }, { createOnly: true })
 */
export function child(manifest: ChildManifest | ChildList, policy: ChildPolicy = {}): ChildWithPolicy {
  checkOptions(policy, ['createOnly', 'once', 'hold', 'keep', 'replace', 'adopt'], 'child')
  for (const [name, value] of Object.entries<unknown>({ ...policy })) {
    const isPaths =
      name === 'createOnly' &&
      Array.isArray(value) &&
      value.flat().every((key) => typeof key === 'string' || (isJsonObject(key) && Object.keys(key).length > 0)) &&
      value.every((path) => typeof path === 'string' || Array.isArray(path))
    if (value !== undefined && typeof value !== 'boolean' && !isPaths)
      throw new ConfigError(
        `A child's '${name}' must be true or false${name === 'createOnly' ? ", or a list like ['spec.replicas']" : ''}.`,
      )
  }
  if (policy.replace && (policy.keep || policy.createOnly === true))
    throw new ConfigError("A child's 'replace' deletes it, which 'keep' and 'createOnly' forbid. Choose one.")
  if (policy.once && (policy.replace || policy.createOnly === false))
    throw new ConfigError(
      "A child with 'once' is never changed, so it cannot have 'replace' or 'createOnly: false'. Remove one.",
    )
  return { manifest: manifest as ChildManifest, policy }
}
