// Finds one object from a command line, and the operators that handle it.

import type { KubeObject } from '@keelson/client'
import type { ApiResource, Client, ResourceClient } from '@keelson/contracts'
import { type Progress, readState, RECORD_KINDS, type RecordKind } from '@keelson/progress'
import { UsageError } from './command.ts'
import { operatorsOn, storedText } from './explain/report.ts'

export const OBJECT_FLAGS = {
  namespace: { short: 'n', value: 'name', mayBeEmpty: true, help: "Default: the kubeconfig's" },
} as const

export interface Target {
  readonly resource: ApiResource
  readonly api: ResourceClient
  readonly body: KubeObject
}

/** `args` are `<kind>/<name>`, or `<kind> <name>`. The kind may hold slashes itself. */
export function nameIn(args: readonly string[]): { readonly kind: string; readonly name: string } {
  const [, kind, name] = /^(.+)\/([^/]+)$/.exec(args.join('/')) ?? []
  if (!kind || !name) throw new UsageError('Name the object as <kind>/<name>, such as site/shop.')
  return { kind, name }
}

export async function fetchObject(
  client: Client,
  { kind, name }: ReturnType<typeof nameIn>,
  namespace: string | undefined,
): Promise<Target> {
  const [resource, api] = [await client.discovery.find(kind), client.resource(kind)]
  return {
    resource,
    api,
    body: await api.get(name, { namespace: resource.namespaced ? (namespace ?? client.defaultNamespace) : undefined }),
  }
}

/** Lists the names that the object's finalizers suggest for Keelson operators. Other controllers use the same form. */
export function holdersOf({ metadata }: KubeObject): string[] {
  return (metadata.finalizers ?? []).flatMap((name) => /^([a-z\d.-]+)\/finalizer$/.exec(name)?.[1] ?? [])
}

/** Lists each handler that has a record in the states on the object. */
export function recordsOn(
  resource: ApiResource,
  body: KubeObject,
): { operator: string; handler: { kind: RecordKind; id: string }; progress: Progress }[] {
  return operatorsOn(resource, body).flatMap((operator) => {
    const reading = readState(storedText(operator, resource, body), body)
    if (reading.problem !== undefined) return []
    // Once the object is being deleted, the other handlers' work is abandoned.
    const kinds = body.metadata.deletionTimestamp ? (['delete'] as const) : RECORD_KINDS
    return kinds.flatMap((kind) =>
      Object.entries(reading.state[kind]).map(([id, progress]) => ({ operator, handler: { kind, id }, progress })),
    )
  })
}
