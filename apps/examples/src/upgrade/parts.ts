import { type Child, child } from 'keelson'
import { ConfigMap } from 'keelson/kinds'

/** The children of a Volume, which are the same in all three releases. */
export function partsOf(name: string): Child[] {
  return [
    child(ConfigMap.manifest({ metadata: { name } }), {}),
    child(ConfigMap.manifest({ metadata: { name: `${name}-identity` } }), { createOnly: true }),
  ]
}
