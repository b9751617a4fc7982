// Creates, edits and deletes the benchmark's objects, and waits until the API server shows the operator's results.

import type { Client, KubeObject } from 'keelson'
import { valueAt } from 'keelson/diff'

export interface Driver extends Disposable {
  create(names: readonly string[]): Promise<void>
  resize(names: readonly string[], size: number): Promise<void>
  remove(names: readonly string[]): Promise<void>
  /** Waits until the operator has handled `size` for each object. If `size` is undefined, waits until they are gone. */
  until(names: readonly string[], size: number | undefined): Promise<void>
}

/** Pads a spec to 500 bytes. Each object's padding is different, so that a cache cannot share it between objects. */
const paddingFor = (name: string): object =>
  Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`setting${index}`, `${name}.${index}.`.padEnd(35, 'x')]))
const AT_ONCE = 16
const STALL_MS = 60_000

export const namesFrom = (from: number, to: number): string[] =>
  Array.from({ length: to - from }, (_, index) => `thing-${from + index}`)

export function drive(client: Client, namespace: string, workload: string): Driver {
  const things = client.resource('bench.example.com/v1/things')
  const sizes = new Map<string, number>()
  const stopping = new AbortController()
  let onChange: ((name: string) => void) | undefined

  void (async () => {
    for await (const { type, object } of things.watch({ namespace, signal: stopping.signal, persistent: true })) {
      const { name, finalizers }: KubeObject['metadata'] = object.metadata
      if (type === 'DELETED') sizes.delete(name)
      // An object counts as handled only once it has its finalizer. A status is written after the children.
      else
        sizes.set(
          name,
          finalizers || ['children', 'status'].includes(workload) ? Number(valueAt(object, 'status.size')) : NaN,
        )
      onChange?.(name)
    }
  })()

  async function each(names: readonly string[], request: (name: string) => Promise<unknown>): Promise<void> {
    const left = names.values()
    await Promise.all(
      Array.from({ length: AT_ONCE }, async () => {
        for (const name of left) await request(name)
      }),
    )
  }

  return {
    create: (names) =>
      each(names, (name) => things.create({ metadata: { name, namespace }, spec: { size: 1, ...paddingFor(name) } })),
    resize: (names, size) => each(names, (name) => things.patch(name, { spec: { size } }, { namespace })),
    remove: (names) => each(names, (name) => things.delete(name, { namespace })),
    until: (names, size) =>
      new Promise((resolve, reject) => {
        const left = new Set(names.filter((name) => sizes.get(name) !== size))
        const timer = setTimeout(
          () => reject(new Error(`${left.size} objects have not reached their end state.`)),
          STALL_MS,
        )
        onChange = (name) => {
          if (sizes.get(name) === size && left.delete(name)) timer.refresh()
          if (left.size === 0) resolve(clearTimeout(timer))
        }
        onChange('')
      }),
    [Symbol.dispose]: () => stopping.abort(),
  }
}
