// Works out what the manifests need to know about an operator and the place where it is installed. No I/O.

import { ConfigError } from '@keelson/contracts'
import { type Install, internalsOf, type Operator } from '@keelson/operator'
import type { JsonObject } from '@keelson/patch'
import { endpointOf, serviceNameOf } from '@keelson/webhooks'

export interface Workload extends Install {
  readonly operator: Operator
  /** The name of the Deployment. The other objects' names begin with it. */
  readonly name: string
}

/** Appends a suffix, and keeps the result within the 63 characters of a DNS label. */
export function suffixed(name: string, suffix: string): string {
  return `${name.slice(0, 62 - suffix.length).replace(/-+$/, '')}-${suffix}`
}

export function ownNamespaceOf(operator: Operator): string {
  return suffixed(serviceNameOf(operator.name), 'system')
}

/** Returns the namespace that the option `webhooks.service` names. The Pods can run in no other. */
export function requiredNamespaceOf(operator: Operator): string | undefined {
  const { webhooks } = internalsOf(operator).settings()
  return webhooks ? webhooks.service?.namespace : undefined
}

export function labelsOf({ name }: Workload): JsonObject {
  return { 'app.kubernetes.io/name': name }
}

export function workloadOf(operator: Operator, namespace: string): Workload {
  const { registry, settings: settingsWith } = internalsOf(operator)
  const settings = settingsWith()
  const { webhooks } = settings
  const hasWebhooks = registry.admissions.length + registry.conversions.length > 0
  if (hasWebhooks && webhooks === undefined)
    throw new ConfigError(
      'The operator has webhook handlers, and nothing to serve them. Pass webhooks: { managed: true } to createOperator.',
    )
  const where = {
    operator: operator.name,
    home: namespace,
    isDeployed: true,
    server: 'https://kubernetes.default.svc',
    platform: 'linux',
  }
  const endpoint = webhooks && (hasWebhooks || webhooks.managed) ? endpointOf(webhooks, where) : undefined
  if (endpoint && (!endpoint.port || endpoint.address === endpoint.hostname))
    throw new ConfigError(
      "The webhooks' host or port is one for a laptop. Take them out of the file, and pass them to keelson run.",
    )
  return { operator, settings, registry, name: serviceNameOf(operator.name), namespace, endpoint }
}
