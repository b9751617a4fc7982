// A merge patch replaces the list whole, so send the result under `guardPatch` or through `patch.transform`.

type Finalizers = readonly string[] | null | undefined

/**
 * Whether the list, which may be absent, holds `name`.
 *
 * @example
 * hasFinalizer(metadata.finalizers, 'example.com/cleanup')
 */
export function hasFinalizer(finalizers: Finalizers, name: string): boolean {
  return finalizers?.includes(name) ?? false
}

/**
 * The list with `name` at its end, unless it is there already.
 *
 * @example
 * withFinalizer(undefined, 'example.com/cleanup') // ['example.com/cleanup']
 */
export function withFinalizer(finalizers: Finalizers, name: string): string[] {
  const list = [...(finalizers ?? [])]
  return list.includes(name) ? list : [...list, name]
}

/**
 * The list without `name`. The others keep their order.
 *
 * @example
 * withoutFinalizer(['a/x', 'b/y'], 'a/x') // ['b/y']
 */
export function withoutFinalizer(finalizers: Finalizers, name: string): string[] {
  return (finalizers ?? []).filter((finalizer) => finalizer !== name)
}
