// What the soak's operator is meant to make of an object. The operator, the driver and the checks share it.

export const OPERATOR = 'soak.example.com'
export const THINGS = 'bench.example.com/v1/things'
export const [HOME, FAR] = ['home', 'far']

export interface Spec {
  /** Has few values, so that edits are often reverted. */
  readonly size: number
  /** Only ever grows, so that each value is one edit's. */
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

/** Those in the far namespace can have no owner reference, so only the operator's finalizer sees to them. */
export function childrenOf(name: string, { size, extra }: Spec, canOwn: boolean): ConfigMap[] {
  const child = (role: string, namespace: string): ConfigMap => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `${name}-${role}`, namespace },
    data: { size: String(size) },
  })
  return [child('far', FAR), ...(canOwn ? [child('owned', HOME)] : []), ...(extra ? [child('extra', FAR)] : [])]
}
