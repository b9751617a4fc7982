// Prints the schemas of the types that a custom resource can embed.

import { type Api, closureOf, type Schema, shortNameOf, targetOf } from './openapi.ts'

const EMBEDDABLE = [
  'Affinity',
  'Container',
  'EnvFromSource',
  'EnvVar',
  'LabelSelector',
  'LocalObjectReference',
  'PersistentVolumeClaimSpec',
  'PodSecurityContext',
  'PodSpec',
  'PodTemplateSpec',
  'Probe',
  'ResourceRequirements',
  'SecretKeySelector',
  'SecurityContext',
  'ServicePort',
  'Toleration',
  'TopologySpreadConstraint',
  'Volume',
  'VolumeMount',
]

/**
 * Keeps what decides which values are valid and how they merge. Enums are dropped, because later releases add to them.
 * So are defaults, except for the keys of a list, which a CRD needs.
 */
function reduced(schema: Schema, listKeys: readonly string[] = []): object {
  const { type, format, items, properties, additionalProperties, required } = schema
  const target = targetOf(schema)
  const members = Object.entries(properties ?? {}).map(([key, member]) => [
    key,
    { ...reduced(member), default: listKeys.includes(key) && !required?.includes(key) ? member.default : undefined },
  ])
  return {
    $ref: target && shortNameOf(target),
    type,
    format: type === 'integer' ? format : undefined,
    items: items && reduced(items),
    properties: properties && (Object.fromEntries(members) as object),
    additionalProperties: additionalProperties && reduced(additionalProperties),
    required,
    'x-kubernetes-map-type': schema['x-kubernetes-map-type'],
    ...(schema['x-kubernetes-list-type'] === 'map' && {
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': schema['x-kubernetes-list-map-keys'],
    }),
  }
}

export function schemasFile(api: Api): string {
  const isCommon = (id: string): boolean => /\.(core|meta)\.v1\./.test(id)
  const ids = closureOf(
    api,
    Object.keys(api.definitions).filter((id) => isCommon(id) && EMBEDDABLE.includes(shortNameOf(id))),
  )
  const lists = ids.flatMap((id) => Object.values(api.definitions[id]?.properties ?? {}))
  const keysOf = (id: string): string[] =>
    lists.flatMap((list) =>
      list.items && targetOf(list.items) === id ? (list['x-kubernetes-list-map-keys'] ?? []) : [],
    )
  const definitions = ids.map(
    (id) => `${shortNameOf(id)}: ${JSON.stringify(reduced(api.definitions[id] ?? {}, keysOf(id)))},\n`,
  )
  return `import type { JsonObject } from '@keelson/patch'

export const EMBEDDABLE = ${JSON.stringify(EMBEDDABLE)} as const

export type Embeddable = (typeof EMBEDDABLE)[number]

export const DEFINITIONS: Readonly<Record<string, JsonObject>> = {
${definitions.join('')}}
`
}
