// Reads the stable kinds of an API server, and the definitions that they use.

import { once } from 'node:events'
import type { IncomingMessage } from 'node:http'
import { get } from 'node:https'
import { json } from 'node:stream/consumers'
import type { ControlPlaneInfo } from '../../packages/control-plane/src/index.ts'

export interface Schema {
  readonly $ref?: string
  readonly allOf?: readonly Schema[]
  readonly type?: string
  readonly format?: string
  readonly default?: unknown
  readonly items?: Schema
  readonly properties?: Readonly<Record<string, Schema>>
  readonly additionalProperties?: Schema
  readonly required?: readonly string[]
  readonly 'x-kubernetes-list-type'?: string
  readonly 'x-kubernetes-map-type'?: string
  readonly 'x-kubernetes-list-map-keys'?: readonly string[]
  readonly 'x-kubernetes-group-version-kind'?: readonly { group: string; version: string; kind: string }[]
}

interface ServedKind {
  readonly group: string
  readonly version: string
  readonly kind: string
  readonly plural: string
  readonly namespaced: boolean
  /** The key of its definition. */
  readonly id: string
}

export interface Api {
  readonly release: string
  readonly kinds: readonly ServedKind[]
  readonly definitions: Readonly<Record<string, Schema>>
}

/** Returns the key of the definition that a schema refers to, if it does. */
export function targetOf({ $ref, allOf }: Schema): string | undefined {
  return ($ref ?? allOf?.[0]?.$ref)?.split('/').at(-1)
}

export const shortNameOf = (id: string): string => id.slice(id.lastIndexOf('.') + 1)

/** Lists these definitions and all that they use, sorted. */
export function closureOf({ definitions }: Api, roots: readonly string[]): string[] {
  const found = new Set(roots)
  const visit = (schema: Schema | undefined): void => {
    const target = schema && targetOf(schema)
    if (target) found.add(target)
    else if (schema)
      [schema.items, schema.additionalProperties, ...Object.values(schema.properties ?? {})].forEach(visit)
  }
  for (const id of found) visit(definitions[id])
  return [...found].toSorted()
}

export async function readApi({ server, ca, token }: ControlPlaneInfo): Promise<Api> {
  async function read<Answer>(path: string): Promise<Answer> {
    const request = get(server + path, {
      ca,
      headers: { authorization: `Bearer ${token}`, accept: 'application/json' },
    })
    const [response] = (await once(request, 'response')) as [IncomingMessage]
    if (response.statusCode !== 200) throw new Error(`${path} answers ${response.statusCode}.`)
    return (await json(response)) as Answer
  }

  const { groups } = await read<{ groups: { name: string; preferredVersion: { version: string } }[] }>('/apis')
  const preferred = groups.map(({ name, preferredVersion }) => [name, preferredVersion.version] as const)
  const kinds: ServedKind[] = []
  const definitions: Record<string, Schema> = {}
  for (const [group, version] of [['', 'v1'] as const, ...preferred.filter(([, one]) => /^v\d+$/.test(one))]) {
    const path = group ? `/apis/${group}/${version}` : '/api/v1'
    const { schemas } = (await read<{ components: { schemas: Api['definitions'] } }>(`/openapi/v3${path}`)).components
    Object.assign(definitions, schemas)
    const { resources } = await read<{ resources: { name: string; kind: string; namespaced: boolean }[] }>(path)
    for (const { name, kind, namespaced } of resources.filter((one) => !one.name.includes('/'))) {
      const id = Object.keys(schemas).find((key) =>
        schemas[key]?.['x-kubernetes-group-version-kind']?.some((one) => one.kind === kind && one.group === group),
      )
      if (!id) throw new Error(`The OpenAPI document lacks ${kind}.`)
      kinds.push({ group, version, kind, plural: name, namespaced, id })
    }
  }
  const { major, minor } = await read<{ major: string; minor: string }>('/version')
  return { release: `${major}.${minor}`, kinds, definitions }
}
