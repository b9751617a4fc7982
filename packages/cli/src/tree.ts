// Orders children as a tree, in which each stands below a child that it depends on.

interface Branch {
  /** The child's path, as in a mark's `dependsOn`. */
  readonly path: string
  readonly dependsOn?: readonly string[] | undefined
}

/** A child with several dependencies stands below the last of them that is listed. Children in a cycle stand at the top. */
export function asTree<Child extends Branch>(children: readonly Child[]): (Child & { readonly depth: number })[] {
  const listed: (Child & { readonly depth: number })[] = []
  const known = new Set(children.map(({ path }) => path))
  const [done, placed] = [new Set<string>(), new Set<Child>()]
  const dependents = Map.groupBy(
    children.flatMap((child) => (child.dependsOn ?? []).map((path) => ({ path, child }))),
    ({ path }) => path,
  )
  const isFree = ({ dependsOn = [] }: Child): boolean => dependsOn.every((path) => done.has(path) || !known.has(path))
  function place(child: Child, depth: number): void {
    if (placed.has(child)) return
    placed.add(child)
    done.add(child.path)
    listed.push({ ...child, depth })
    for (const { child: next } of dependents.get(child.path) ?? []) if (isFree(next)) place(next, depth + 1)
  }
  for (const child of [...children.filter(isFree), ...children]) place(child, 0)
  return listed
}
