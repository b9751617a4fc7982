// Finds the changes between two sets of CRDs that break stored objects or clients. No I/O.

import { compareSchemas } from './compare-schemas.ts'
import { type Crd, type CrdVersion, versionIn } from './crd.ts'

export interface Finding {
  /** The CRD's name, followed by the version and the field's path where they apply, all joined by slashes. */
  readonly path: string
  readonly message: string
  /** A `note` breaks nothing. The API server would refuse an `impossible` change, so `--accept` cannot allow it. */
  readonly severity: 'note' | 'breaking' | 'impossible'
}

/** `released` may hold other people's CRDs too. Only those in the API groups of `next` count. */
export function compareCrds(released: readonly Crd[], next: readonly Crd[]): Finding[] {
  return released.flatMap((old): Finding[] => {
    const path = old.metadata.name
    const crd = next.find(({ metadata }) => metadata.name === path)
    if (crd)
      return [...compareNames(old, crd), ...old.spec.versions.flatMap((version) => compareVersion(old, version, crd))]
    return next.some(({ spec }) => spec.group === old.spec.group)
      ? [{ path, severity: 'breaking', message: 'The operator no longer defines this CRD.' }]
      : []
  })
}

function compareNames({ metadata: { name: path }, spec: old }: Crd, { spec }: Crd): Finding[] {
  const fixed = (what: string, before: string, after: string): Finding[] =>
    before === after
      ? []
      : [
          {
            path,
            severity: 'impossible',
            message: `The ${what} changes from ${before} to ${after}. Define a new kind instead.`,
          },
        ]
  const lost = (old.names.shortNames ?? []).filter((name) => !spec.names.shortNames?.includes(name))
  return [
    ...fixed('scope', old.scope, spec.scope),
    ...fixed('kind', old.names.kind, spec.names.kind),
    ...lost.map((name): Finding => ({ path, severity: 'note', message: `The short name ${name} is removed.` })),
  ]
}

function compareVersion(old: Crd, before: CrdVersion, crd: Crd): Finding[] {
  const path = `${old.metadata.name}/${before.name}`
  const breaking = (message: string): Finding => ({ path, severity: 'breaking', message })
  const after = versionIn(crd, before.name)
  if (!after && (before.storage || old.status?.storedVersions?.includes(before.name))) {
    const first = before.storage ? 'Release the new version beside it, and run' : 'First run'
    const message = `The version is removed, but objects may be stored in it. ${first} keelson migrate-version ${old.metadata.name}.`
    return [{ path, severity: 'impossible', message }]
  }
  if (!after) return before.served ? [breaking('The version is removed, so the clients that use it would fail.')] : []
  return [
    ...Object.keys(before.subresources ?? {})
      .filter((name) => !after.subresources?.[name])
      .map((name) => breaking(`The subresource ${name} is removed.`)),
    ...(before.selectableFields ?? [])
      .filter(({ jsonPath }) => !after.selectableFields?.some((field) => field.jsonPath === jsonPath))
      .map(({ jsonPath }) => breaking(`Clients can no longer select by ${jsonPath}.`)),
    ...compareSchemas(before.schema?.openAPIV3Schema ?? {}, after.schema?.openAPIV3Schema ?? {}).map(
      (change): Finding => ({
        path: change.path ? `${path}/${change.path}` : path,
        message: change.message,
        severity: change.isHarmless ? 'note' : 'breaking',
      }),
    ),
  ]
}
