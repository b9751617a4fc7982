// Turns a scenario's manifests into stages. No I/O.

import { ConfigError } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import type { KubeObject } from '@keelson/patch'

/** An object as it is applied, without what the server adds. */
export type Given = Pick<KubeObject, 'apiVersion' | 'kind'> & {
  readonly metadata: Pick<KubeObject['metadata'], 'name' | 'namespace' | 'labels' | 'annotations' | 'finalizers'>
  readonly [member: string]: unknown
}

export interface Stage {
  readonly action: 'create' | 'edit' | 'delete'
  readonly manifest: Given
}

export const nameOf = ({ metadata: { namespace, name } }: Given): string => (namespace ? `${namespace}/${name}` : name)
export const labelOf = (object: Given): string => `${object.kind} ${nameOf(object)}`
export const describeStage = ({ action, manifest }: Stage, index: number): string =>
  `stage ${index + 1} (${action} ${labelOf(manifest)})`

/** Checks a document, and drops what `kubectl get -o yaml` adds to one. */
export function manifestOf(document: unknown, index: number): Given {
  const missing = ['apiVersion', 'kind', 'metadata.name'].find((path) => typeof valueAt(document, path) !== 'string')
  if (missing)
    throw new ConfigError(
      `Document ${index + 1} of the scenario has no ${missing}. Each must be a manifest with a name.`,
    )
  const { status: _status, metadata, ...content } = document as KubeObject
  const { name, namespace, labels, annotations, finalizers } = metadata
  return { ...content, metadata: { name, namespace, labels, annotations, finalizers } }
}

/** Each manifest is a stage. Then each object's deletion is one, in reverse order, so that a cleanup still finds what it uses. */
export function stagesOf(manifests: readonly Given[]): Stage[] {
  const created = manifests.filter(
    (one, index) => manifests.findIndex((other) => labelOf(other) === labelOf(one)) === index,
  )
  return [
    ...manifests.map((manifest): Stage => ({ action: created.includes(manifest) ? 'create' : 'edit', manifest })),
    ...created.toReversed().map((manifest): Stage => ({ action: 'delete', manifest })),
  ]
}
