import type { DeepReadonly, KubeObject } from './body.ts'
import { isJsonObject, type JsonObject, toJson } from './json.ts'
import { mergeInto, patchBetween } from './merge-patch.ts'

/** A merge patch for `T`: every field is optional, null removes a field, and arrays are replaced as a whole. */
export type MergePatch<T> = T extends readonly unknown[]
  ? DeepReadonly<T>
  : T extends object
    ? { readonly [Key in keyof T]?: MergePatch<T[Key]> | null }
    : T

/** Collects edits to one object. The edits are applied later, in order, to the latest version of the object. */
export interface Patch<Body = KubeObject> {
  /**
   * Adds a merge patch. Objects are merged, null removes a field, undefined is ignored, and arrays are replaced.
   *
   * @example
   * patch.merge({ status: { host, lastError: null } })
   */
  merge(partial: MergePatch<Body>): void
  /**
   * Adds a function that edits a copy of the body in place. Its return value is ignored. The function runs again after
   * each write conflict, so it must be synchronous and have no side effects.
   *
   * @example
   * patch.transform((body) => { body.metadata.finalizers = withoutFinalizer(body.metadata.finalizers, 'old/name') })
   */
  transform(edit: (body: Body) => unknown): void
}

/** A `Patch` as its creator sees it, who can turn the collected edits into a merge patch. */
export interface PendingPatch<Body = KubeObject> extends Patch<Body> {
  /** Whether no edit has been collected. */
  readonly isEmpty: boolean
  /** Returns the smallest merge patch that carries out the edits on this body, or `{}` if the edits change nothing. */
  resolve(body: DeepReadonly<Body>): JsonObject
}

/**
 * Creates an empty patch in which to collect edits.
 *
 * @example
 * const patch = createPatch()
 * patch.merge({ status: { ready: true } })
 * patch.resolve(body) // { status: { ready: true } }, or {} if it is ready already
 */
export function createPatch<Body = KubeObject>(): PendingPatch<Body> {
  // The edits are kept as a list, because two merge patches cannot always be combined into one. An example is "remove
  // a" followed by "set a.b".
  const edits: ((draft: JsonObject) => void)[] = []
  /** The top-level fields that the merges touch. Undefined once there is a transform, which could touch any field. */
  let named: Set<string> | undefined = new Set()
  return {
    get isEmpty(): boolean {
      return edits.length === 0
    },
    merge(partial: MergePatch<Body>): void {
      const copy = toJson(partial)
      if (!isJsonObject(copy)) throw new TypeError('patch.merge takes an object, such as { status: { ready: true } }.')
      for (const key of Object.keys(copy)) named?.add(key)
      edits.push((draft) => mergeInto(draft, toJson(copy)))
    },
    transform(edit: (body: Body) => unknown): void {
      if (typeof edit !== 'function') throw new TypeError('patch.transform takes a function that edits the body.')
      named = undefined
      edits.push((draft) => refusePromise(edit(draft as Body)))
    },
    resolve(body: DeepReadonly<Body>): JsonObject {
      // Copy only the top-level fields that the merges touch. That is often just the status, a small part of the body.
      const isReached = ([key]: [string, unknown]): boolean => named?.has(key) ?? true
      const before = Object.fromEntries(Object.entries(body as object).filter(isReached)) as JsonObject
      const draft = toJson(before) as JsonObject
      for (const edit of edits) edit(draft)
      return patchBetween(before, named ? draft : (toJson(draft) as JsonObject))
    },
  }
}

function refusePromise(result: unknown): void {
  if (!(result instanceof Promise)) return
  // The error below reports the mistake. An unhandled rejection on top of that would end the process.
  result.catch(() => {})
  throw new TypeError('A function given to patch.transform must be synchronous. Await what it needs beforehand.')
}
