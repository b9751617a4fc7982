import type { ChildRef } from './types.ts'

export const CRD = 'apiextensions.k8s.io/CustomResourceDefinition'

/** Returns `<group>/<kind>`, which is the same in all API versions. */
export const kindOf = ({ apiVersion, kind }: ChildRef): string => `${groupOf(apiVersion)}/${kind}`

export function groupOf(apiVersion = ''): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.lastIndexOf('/')))
}

/** Other groups under `k8s.io`, such as the Gateway API's, are CRDs. */
const BUILT_IN_GROUP =
  /^([^.]*|(admissionregistration|apiextensions|apiregistration|(flowcontrol|internal)\.apiserver|certificates|coordination|discovery|events|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io)$/

export function isBuiltInGroup(group: string): boolean {
  return BUILT_IN_GROUP.test(group)
}
