const DECIMAL = /^[1-9]\d*$/

/**
 * Whether one resourceVersion of a kind is known to come before another. They are decimals of any length, so they are
 * never made numbers. An aggregated API may use other strings, of which nothing is known.
 */
export function isOlderVersion(version: string, than: string): boolean {
  if (!DECIMAL.test(version) || !DECIMAL.test(than)) return false
  return version.length === than.length ? version < than : version.length < than.length
}

interface Versioned {
  readonly metadata: { readonly uid: string; readonly resourceVersion: string }
}

/** Whether both are known to be one version of one object. An aggregated API may serve objects with no version. */
export function isSameVersion(held: Versioned | undefined, { metadata }: Versioned): boolean {
  const { uid, resourceVersion } = metadata
  return !!resourceVersion && held?.metadata.resourceVersion === resourceVersion && held.metadata.uid === uid
}
