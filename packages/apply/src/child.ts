import {
  checkOptions,
  type ChildList,
  type ChildManifest,
  type ChildPolicy,
  type ChildWithPolicy,
  ConfigError,
  type PublishedObject,
} from '@keelson/contracts'
import { isJsonObject } from '@keelson/patch'

const OPTIONS = ['dependsOn', 'readyWhen', 'once', 'createOnly', 'hold', 'keep', 'outlastsCleanup', 'replace', 'adopt']

/**
 * Attaches a policy to a child's manifest. The policy controls how Keelson creates, updates and deletes the child.
 *
 * @example
 * child(Deployment.manifest({ metadata: { name }, spec }), { dependsOn: [migration] })
 * child({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData: { password } }, { createOnly: true })
 */
export function child<Live = ChildManifest>(
  manifest: (ChildManifest | ChildList | PublishedObject) & { readonly '~body'?: Live },
  policy: ChildPolicy<Live> = {},
): ChildWithPolicy {
  checkOptions(policy, OPTIONS, 'child')
  const { dependsOn = [], readyWhen, ...flags } = policy
  if (!Array.isArray(dependsOn) || dependsOn.some((entry) => entry && typeof entry !== 'object'))
    throw new ConfigError(
      "A child's 'dependsOn' must be a list of other children or of their manifests, such as [migration].",
    )
  if (readyWhen !== undefined && typeof readyWhen !== 'function')
    throw new ConfigError("A child's 'readyWhen' must be a function, such as (live) => live.status?.phase === 'Up'.")
  for (const [name, value] of Object.entries<unknown>(flags)) {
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
  return { manifest: manifest as ChildManifest, policy: policy as ChildPolicy }
}
