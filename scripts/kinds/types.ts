// Prints the TypeScript types of the built-in kinds. They describe the JSON on the wire, where times are strings.

import { type Api, closureOf, type Schema, shortNameOf, targetOf } from './openapi.ts'

/** The definitions that are not what their schema says. */
const SPECIAL: Readonly<Record<string, string>> = {
  IntOrString: 'number | string',
  Quantity: 'string',
  Time: 'string',
  MicroTime: 'string',
  FieldsV1: 'object',
  RawExtension: 'object',
  JSON: 'NonNullable<unknown>',
  JSONSchemaPropsOrArray: 'NonNullable<unknown>',
  JSONSchemaPropsOrBool: 'NonNullable<unknown>',
  JSONSchemaPropsOrStringArray: 'NonNullable<unknown>',
}

/**
 * Whether these members are required has changed since Kubernetes 1.30, whose types Keelson offered first. They stay as they
 * were, so that programs keep compiling. The server always sends the two that are required here.
 */
const IS_REQUIRED: Readonly<Record<string, boolean>> = {
  'HostAlias.ip': false,
  'HostIP.ip': false,
  'PodIP.ip': false,
  'NetworkPolicySpec.podSelector': true,
  'StatefulSetSpec.serviceName': true,
}
const REMOVED: Readonly<Record<string, string>> = {
  PodResourceClaim:
    '  /** Removed in Kubernetes 1.31. */\n  source?: { resourceClaimName?: string; resourceClaimTemplateName?: string }\n',
}

/** Returns, as in `EventsV1`, what tells a definition from another of the same name. */
function prefixOf(id: string): string {
  return id
    .split('.')
    .slice(-3, -1)
    .map((part) => part.replace(/^./, (first) => first.toUpperCase()))
    .join('')
}

export function kindsFile(api: Api): string {
  const ids = closureOf(
    api,
    api.kinds.map(({ id }) => id),
  ).filter((id) => !SPECIAL[shortNameOf(id)])
  const kindIds = new Set(api.kinds.map(({ id }) => id))
  /** Of two with the same name, the core group's keeps it. */
  const uniqueNameOf = (id: string, among: readonly string[]): string =>
    (id.includes('.core.v1.') || among.every((other) => other === id || shortNameOf(other) !== shortNameOf(id))
      ? ''
      : prefixOf(id)) + shortNameOf(id)
  const constants = new Set([...kindIds].map((id) => uniqueNameOf(id, [...kindIds])))
  // A kind's own name is for its constant, so that a program can still declare a type of that name.
  function nameOf(id: string): string {
    if (kindIds.has(id)) return `${uniqueNameOf(id, [...kindIds])}Shape`
    const name = uniqueNameOf(id, ids)
    return constants.has(name) ? prefixOf(id) + name : name
  }

  function typeOf(schema: Schema): string {
    const target = targetOf(schema)
    if (target) return SPECIAL[shortNameOf(target)] ?? nameOf(target)
    if (schema.items) return `${typeOf(schema.items).replace(/^.* \| .*$/, '($&)')}[]`
    if (schema.type === 'object')
      return schema.additionalProperties ? `{ [key: string]: ${typeOf(schema.additionalProperties)} }` : 'object'
    return schema.type === 'integer' ? 'number' : (schema.type ?? 'unknown')
  }

  function declarationOf(id: string): string {
    const { properties, required = [] } = api.definitions[id] ?? {}
    if (!properties) return `export type ${nameOf(id)} = object\n`
    const { group, version, kind } = api.kinds.find((one) => one.id === id) ?? {}
    const literals: Record<string, string> = kind
      ? { apiVersion: `'${[group, version].filter(Boolean).join('/')}'`, kind: `'${kind}'` }
      : {}
    const members = Object.entries(properties).map(
      ([key, schema]) =>
        `  '${key}'${(IS_REQUIRED[`${nameOf(id)}.${key}`] ?? required.includes(key)) ? '' : '?'}: ${literals[key] ?? typeOf(schema)}\n`,
    )
    return `export interface ${nameOf(id)} {\n${members.join('')}${REMOVED[nameOf(id)] ?? ''}}\n`
  }

  const kinds = api.kinds.map(({ id, group, version, kind, plural, namespaced }) => {
    const names = [group, version, kind, plural].map((name) => `'${name}'`).join(', ')
    return `/** A built-in kind, for handlers, children and the client. */\nexport const ${uniqueNameOf(id, [...kindIds])} = ${namespaced ? 'namespacedKind' : 'clusterKind'}<${nameOf(id)}>(${names})\n`
  })
  return [
    "import { clusterKind, namespacedKind } from '../known.ts'\n",
    kinds.join(''),
    ...ids.map(declarationOf),
  ].join('\n')
}
