// Helpers for lists of finalizers. A merge patch replaces the whole list, and so could undo another controller's
// change. Send the result with `guardPatch`, or compute it inside `patch.transform`.

type Finalizers = readonly string[] | null | undefined

/**
 * Whether a list of finalizers contains `name`. The list may be null or undefined.
 *
 * @example
 * hasFinalizer(metadata.finalizers, 'example.com/cleanup')
 */
export function hasFinalizer(finalizers: Finalizers, name: string): boolean {
  return finalizers?.includes(name) ?? false
}

/**
 * Returns a copy of the list with `name` appended, unless the list already contains it.
 *
 * @example
 * withFinalizer(undefined, 'example.com/cleanup') // ['example.com/cleanup']
 */
export function withFinalizer(finalizers: Finalizers, name: string): string[] {
  const list = [...(finalizers ?? [])]
  return list.includes(name) ? list : [...list, name]
}

/**
 * Returns a copy of the list without `name`. The other finalizers keep their order.
 *
 * @example
 * withoutFinalizer(['a/x', 'b/y'], 'a/x') // ['b/y']
 */
export function withoutFinalizer(finalizers: Finalizers, name: string): string[] {
  return (finalizers ?? []).filter((finalizer) => finalizer !== name)
}
