// A merge patch replaces the list whole, so send the result under `guardPatch` or through `patch.transform`.

type Finalizers = readonly string[] | null | undefined

export function hasFinalizer(finalizers: Finalizers, name: string): boolean {
  return finalizers?.includes(name) ?? false
}

/** The list with `name` at its end, unless it is there already. */
export function withFinalizer(finalizers: Finalizers, name: string): string[] {
  const list = [...(finalizers ?? [])]
  return list.includes(name) ? list : [...list, name]
}

/** The list without `name`. The others keep their order. */
export function withoutFinalizer(finalizers: Finalizers, name: string): string[] {
  return (finalizers ?? []).filter((finalizer) => finalizer !== name)
}
