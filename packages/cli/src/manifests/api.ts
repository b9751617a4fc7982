// Builds the objects through which the API server knows the operator: its CRDs, and its webhooks' Service and
// configurations.

import { ADMISSION_KINDS, configurationNameOf } from '@keelson/operator'
import type { JsonObject } from '@keelson/patch'
import { type Crd, crdsOf, isOwn } from '@keelson/schema'
import { warn } from '../output.ts'
import { labelsOf, type Workload } from './workload.ts'

export function crdsFor({ operator: { resources }, endpoint }: Workload): Crd[] {
  const clientConfigOf = (name: string): JsonObject =>
    endpoint?.service
      ? { service: { ...endpoint.service, path: `/convert/${name}` } }
      : { url: `${endpoint?.urlAt(endpoint.port)}/convert/${name}` }
  const crds = crdsOf(resources, endpoint && clientConfigOf)
  for (const resource of resources.filter(isOwn))
    for (const rule of resource.unchecked())
      warn(`Only the operator checks this of ${resource.kind} ${resource.version}, as a CRD cannot: ${rule}.`)
  return crds
}

/**
 * The configurations are empty until the operator fills them in. They are part of the manifests so that an uninstall
 * removes them along with everything else.
 */
export function webhookObjectsOf(workload: Workload): JsonObject[] {
  const { settings, registry, endpoint } = workload
  const name = configurationNameOf(settings)
  const configurations = Object.entries(ADMISSION_KINDS).flatMap(([type, kind]): JsonObject[] =>
    name && registry.admissions.some((handler) => handler.kind === type)
      ? [{ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name, labels: labelsOf(workload) } }]
      : [],
  )
  if (!endpoint?.service) return configurations
  const { port, ...metadata } = endpoint.service
  const spec = { selector: labelsOf(workload), ports: [{ name: 'webhooks', port, targetPort: 'webhooks' }] }
  return [{ apiVersion: 'v1', kind: 'Service', metadata, spec }, ...configurations]
}
