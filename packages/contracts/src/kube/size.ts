// Measures an object by what makes it costly to handle. The API server limits only its bytes.

const MAX_VALUES = 250_000
/** A diff or a digest names each value by its whole path, so deep nesting and long keys multiply its cost. */
const MAX_PATH_BYTES = 32 * 2 ** 20
const BYTES_PER_LEVEL = 8

export interface Size {
  /** The number of members and list items, at all levels. Counting stops at the limit. */
  readonly values: number
  /** Says which limit the value exceeds, if it exceeds one. */
  readonly problem: string | undefined
}

/** `managedFields` do not count, because they repeat the rest. */
export function sizeOf(object: unknown): Size {
  let values = 0
  let pathBytes = 0
  // The walk keeps its own stack, because an object may be nested more deeply than the call stack allows.
  const pending = [object]
  const pendingPaths = [0]
  function add(part: unknown, path: number): void {
    values++
    pathBytes += path
    if (typeof part !== 'object' || part === null) return
    pending.push(part)
    pendingPaths.push(path)
  }
  while (values <= MAX_VALUES && pending.length > 0) {
    const value = pending.pop()
    const above = (pendingPaths.pop() as number) + BYTES_PER_LEVEL
    if (Array.isArray(value) && value.length > MAX_VALUES) values += value.length
    else if (Array.isArray(value)) for (const item of value) add(item, above)
    else if (typeof value === 'object')
      for (const key in value)
        if (key !== 'managedFields') add((value as Record<string, unknown>)[key], above + key.length)
  }
  if (values > MAX_VALUES) return { values, problem: `It has more than ${MAX_VALUES} members and list items.` }
  const problem = `The paths of its members add up to more than ${MAX_PATH_BYTES / 2 ** 20} MiB.`
  return { values, problem: pathBytes > MAX_PATH_BYTES ? problem : undefined }
}
