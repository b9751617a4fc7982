const DECIMAL = /^[1-9]\d*$/

/**
 * Whether `version` is known to be older than `than`. Both must be resourceVersions of the same kind.
 *
 * A resourceVersion is a decimal of any length, so converting it to a number could lose precision. An aggregated API
 * may use other strings. Their order is unknown, so the result for them is false.
 */
export function isOlderVersion(version: string, than: string): boolean {
  if (!DECIMAL.test(version) || !DECIMAL.test(than)) return false
  return version.length === than.length ? version < than : version.length < than.length
}

interface Versioned {
  readonly apiVersion?: string
  readonly metadata: { readonly uid: string; readonly resourceVersion: string }
}

/**
 * Whether two bodies have the same uid, resourceVersion and API version. An aggregated API may serve objects without a
 * resourceVersion, and such objects never count as the same.
 */
export function isSameVersion(held: Versioned | undefined, { apiVersion, metadata }: Versioned): boolean {
  const { uid, resourceVersion } = metadata
  return (
    !!resourceVersion &&
    held?.metadata.resourceVersion === resourceVersion &&
    held.metadata.uid === uid &&
    held.apiVersion === apiVersion
  )
}
