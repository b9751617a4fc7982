import type { KubeObject } from '@keelson/patch'

export interface Index {
  update(before: KubeObject | undefined, after: KubeObject | undefined): void
  get(key: string): KubeObject[]
}

export function createIndex(keysOf: (object: KubeObject) => readonly string[]): Index {
  const objects = new Map<string, Set<KubeObject>>()
  // Each object's keys are remembered for its removal. Calling `keysOf` again could give other keys, if that function
  // reads the clock or outside state.
  const keys = new Map<KubeObject, readonly string[]>()

  function remove(object: KubeObject): void {
    for (const key of keys.get(object) ?? []) {
      const holders = objects.get(key)
      holders?.delete(object)
      if (holders?.size === 0) objects.delete(key)
    }
    keys.delete(object)
  }

  function add(object: KubeObject): void {
    const own = keysOf(object)
    if (own.length > 0) keys.set(object, own)
    for (const key of own) objects.set(key, (objects.get(key) ?? new Set()).add(object))
  }

  return {
    update(before, after): void {
      if (before) remove(before)
      if (after) add(after)
    },
    get: (key) => [...(objects.get(key) ?? [])],
  }
}
