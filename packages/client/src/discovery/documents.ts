// The server's two discovery formats, read into one.

import type { ApiResource } from '@keelson/contracts'

export type ServedKind = Omit<ApiResource, 'preferred'>

export interface GroupVersion {
  readonly group: string
  readonly version: string
  /** Undefined until fetched: the older format lists kinds apart, and a stale group must be asked itself. */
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

/** What `/api` or `/apis` answers, in any of its forms. */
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

/** Within a group, the most preferred version comes first. */
export function readRoot({ items, groups, versions }: RootDocument): GroupVersion[] {
  const aggregated = (items ?? []).flatMap(({ metadata, versions: served }) =>
    (served ?? []).map(({ version, freshness, resources }): GroupVersion => {
      const place = { group: metadata?.name ?? '', version }
      return freshness === 'Stale' ? place : { ...place, kinds: readAggregated(place, resources ?? []) }
    }),
  )
  const named = (groups ?? []).flatMap(({ name, versions: served, preferredVersion }) => {
    const order = new Set([preferredVersion ?? [], served ?? []].flat().map(({ version }) => version))
    return [...order].map((version) => ({ group: name, version }))
  })
  return [...aggregated, ...named, ...(versions ?? []).map((version) => ({ group: '', version }))]
}

function readAggregated(place: GroupVersion, resources: readonly AggregatedResource[]): ServedKind[] {
  return resources.flatMap((entry) =>
    servedKind(
      place,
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

export function readResourceList(place: GroupVersion, { resources }: ResourceListDocument): ServedKind[] {
  const names = (resources ?? []).map(({ name }) => name ?? '')
  return (resources ?? []).flatMap((entry) => {
    const prefix = `${entry.name}/`
    const subresources = names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length))
    return servedKind(place, entry, subresources)
  })
}

/** Nothing for an entry that is a subresource, or that lacks a name or a kind: aggregated servers send odd things. */
function servedKind(place: GroupVersion, entry: LegacyResource, subresources: string[]): ServedKind[] {
  const { name: plural, kind } = entry
  if (!plural || !kind || plural.includes('/')) return []
  return [
    {
      group: place.group,
      version: place.version,
      apiVersion: apiVersionOf(place),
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

export function pathOf(place: GroupVersion): string {
  return `${place.group ? '/apis' : '/api'}/${apiVersionOf(place)}`
}
