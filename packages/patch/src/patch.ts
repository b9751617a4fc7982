import type { DeepReadonly, KubeObject } from './body.ts'
import { isJsonObject, type JsonObject, toJson } from './json.ts'
import { mergeInto, patchBetween } from './merge-patch.ts'

/** A part of `T` in which null removes a member. Arrays are replaced whole. */
export type MergePatch<T> = T extends readonly unknown[]
  ? DeepReadonly<T>
  : T extends object
    ? { readonly [Key in keyof T]?: MergePatch<T[Key]> | null }
    : T

/** Collects edits to one object. They take effect later, in order, on the freshest body. */
export interface Patch<Body = KubeObject> {
  /**
   * Adds a merge patch: objects merge, null removes, undefined is ignored, arrays are replaced.
   *
   * @example
   * patch.merge({ status: { host, lastError: null } })
   */
  merge(partial: MergePatch<Body>): void
  /**
   * Adds a function that edits a copy of the body in place; its return value is ignored.
   * It runs again after each write conflict, so it must be synchronous and have no other effect.
   *
   * @example
   * patch.transform((body) => { body.metadata.finalizers = withoutFinalizer(body.metadata.finalizers, 'old/name') })
   */
  transform(edit: (body: Body) => unknown): void
}

export interface PendingPatch<Body = KubeObject> extends Patch<Body> {
  readonly isEmpty: boolean
  /** The smallest merge patch that carries out the edits on this body: `{}` if they change nothing. */
  resolve(body: DeepReadonly<Body>): JsonObject
}

/**
 * An empty patch to collect edits in.
 *
 * @example
 * const patch = createPatch()
 * patch.merge({ status: { ready: true } })
 * patch.resolve(body) // { status: { ready: true } }, or {} if it is ready already
 */
export function createPatch<Body = KubeObject>(): PendingPatch<Body> {
  // Kept as a list, since two merge patches cannot always be made one: "remove a" and then "set a.b".
  const edits: ((draft: JsonObject) => void)[] = []
  /** Undefined once there is a transform. */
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
      // Merges reach only the members that they name, and a status is a small part of a body.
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
  // The error below reports the mistake; a rejection on top of it would end the process.
  result.catch(() => {})
  throw new TypeError('A function given to patch.transform must be synchronous. Await what it needs beforehand.')
}
