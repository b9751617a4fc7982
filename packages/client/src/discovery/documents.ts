// Parses the API server's two discovery formats, aggregated and legacy, into one representation.

import type { ApiResource } from '@keelson/contracts'

export type ServedKind = Omit<ApiResource, 'preferred'>

export interface GroupVersion {
  readonly group: string
  readonly version: string
  /**
   * The kinds in this group version. Undefined if they still need a request of their own, which is the case in the
   * legacy format, and for a group version that aggregated discovery marks as stale.
   */
  kinds?: ServedKind[]
}

interface Names {
  readonly shortNames?: string[]
  readonly categories?: string[]
  readonly verbs?: string[]
}

interface AggregatedResource extends Names {
  readonly resource?: string
  readonly responseKind?: { readonly kind?: string }
  readonly scope?: string
  readonly singularResource?: string
  readonly subresources?: { readonly subresource: string }[]
}

interface LegacyResource extends Names {
  readonly name?: string
  readonly kind?: string
  readonly namespaced?: boolean
  readonly singularName?: string
}

/** The response of `/api` or `/apis`, in either discovery format. */
export interface RootDocument {
  readonly kind?: string
  readonly versions?: string[]
  readonly groups?: { name: string; versions?: { version: string }[]; preferredVersion?: { version: string } }[]
  readonly items?: {
    metadata?: { name?: string }
    versions?: { version: string; freshness?: string; resources?: AggregatedResource[] }[]
  }[]
}

export interface ResourceListDocument {
  readonly resources?: LegacyResource[]
}

/** Lists the group versions in a root document. Within a group, the most preferred version comes first. */
export function readRoot({ items, groups, versions }: RootDocument): GroupVersion[] {
  const aggregated = (items ?? []).flatMap(({ metadata, versions: served }) =>
    (served ?? []).map(({ version, freshness, resources }): GroupVersion => {
      const groupVersion = { group: metadata?.name ?? '', version }
      return freshness === 'Stale'
        ? groupVersion
        : { ...groupVersion, kinds: readAggregated(groupVersion, resources ?? []) }
    }),
  )
  const named = (groups ?? []).flatMap(({ name, versions: served, preferredVersion }) => {
    const order = new Set([preferredVersion ?? [], served ?? []].flat().map(({ version }) => version))
    return [...order].map((version) => ({ group: name, version }))
  })
  return [...aggregated, ...named, ...(versions ?? []).map((version) => ({ group: '', version }))]
}

function readAggregated(groupVersion: GroupVersion, resources: readonly AggregatedResource[]): ServedKind[] {
  return resources.flatMap((entry) =>
    servedKind(
      groupVersion,
      {
        ...entry,
        name: entry.resource,
        kind: entry.responseKind?.kind,
        singularName: entry.singularResource,
        namespaced: entry.scope === 'Namespaced',
      },
      (entry.subresources ?? []).map(({ subresource }) => subresource),
    ),
  )
}

export function readResourceList(groupVersion: GroupVersion, { resources }: ResourceListDocument): ServedKind[] {
  const names = (resources ?? []).map(({ name }) => name ?? '')
  return (resources ?? []).flatMap((entry) => {
    const prefix = `${entry.name}/`
    const subresources = names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length))
    return servedKind(groupVersion, entry, subresources)
  })
}

/**
 * Converts a discovery entry into an array of one kind. The array is empty if the entry is a subresource, or if it
 * lacks a name or a kind, as entries from aggregated API servers sometimes do.
 */
function servedKind(groupVersion: GroupVersion, entry: LegacyResource, subresources: string[]): ServedKind[] {
  const { name: plural, kind } = entry
  if (!plural || !kind || plural.includes('/')) return []
  return [
    {
      group: groupVersion.group,
      version: groupVersion.version,
      apiVersion: apiVersionOf(groupVersion),
      kind,
      plural,
      singular: entry.singularName || kind.toLowerCase(),
      namespaced: entry.namespaced === true,
      shortNames: entry.shortNames ?? [],
      categories: entry.categories ?? [],
      verbs: entry.verbs ?? [],
      subresources,
    },
  ]
}

export function apiVersionOf({ group, version }: GroupVersion): string {
  return group ? `${group}/${version}` : version
}

export function pathOf(groupVersion: GroupVersion): string {
  return `${groupVersion.group ? '/apis' : '/api'}/${apiVersionOf(groupVersion)}`
}
