// The desired state that the soak test's operator should produce for an object. The operator, the driver and the checks
// all use this model.

export const OPERATOR = 'soak.example.com'
export const THINGS = 'bench.example.com/v1/things'
export const [HOME, FAR] = ['home', 'far']

export interface Spec {
  /** The size has few possible values, so that an edit often reverts an earlier edit. */
  readonly size: number
  /** The color only increases, so that each value identifies one edit. */
  readonly color: number
  readonly extra: boolean
}

export interface Thing {
  readonly metadata: { readonly name: string; readonly uid: string; readonly deletionTimestamp?: string }
  readonly spec: Spec
  readonly status?: { readonly size?: number; readonly conditions?: readonly { readonly status: string }[] }
}

export interface ConfigMap {
  readonly apiVersion: 'v1'
  readonly kind: 'ConfigMap'
  readonly metadata: { readonly name: string; readonly namespace: string }
  readonly data: Record<string, string>
}

/**
 * Returns the children that an object should have. Children in the `FAR` namespace cannot have an owner reference, so
 * their deletion depends on the operator's finalizer.
 */
export function childrenOf(name: string, { size, extra }: Spec, canOwn: boolean): ConfigMap[] {
  const child = (role: string, namespace: string): ConfigMap => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `${name}-${role}`, namespace },
    data: { size: String(size) },
  })
  return [child('far', FAR), ...(canOwn ? [child('owned', HOME)] : []), ...(extra ? [child('extra', FAR)] : [])]
}
