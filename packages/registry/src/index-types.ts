// The types of `operator.index`.

import type { AnyMemo, IndexContext } from './contexts.ts'
import type { HandlerResource } from './kinds.ts'
import type { MaybeField } from './on.ts'
import type { IndexOptions } from './option-types.ts'

/**
 * An in-memory lookup table. Each key maps to the values that the index function has returned under that key, across
 * all objects. Keys that are arrays are compared by content.
 */
export interface Index<Key, Value> extends Iterable<[Key, readonly Value[]]> {
  /** How many keys have a value. */
  readonly size: number
  /** Returns the values under a key, or an empty array if the key is unknown. */
  get(key: Key): readonly Value[]
  /** Whether any object has an entry under the key. */
  has(key: Key): boolean
  /** Returns the keys that have entries. */
  keys(): Key[]
  /** Returns the values of all keys in one array. */
  values(): Value[]
}

type KeyOf<Result> =
  Result extends ReadonlyMap<infer Key, unknown>
    ? Key
    : Result extends readonly unknown[]
      ? undefined
      : Result extends object
        ? string
        : undefined
type ValueOf<Result> =
  Result extends ReadonlyMap<unknown, infer Value>
    ? Value
    : Result extends readonly unknown[]
      ? Result
      : Result extends object
        ? Exclude<Result[keyof Result], undefined>
        : Result
type Returned<Result> = NonNullable<Awaited<Result>>

/**
 * Declares an index, which stores what `entriesOf` returns for each object.
 *
 * A plain object or a Map is stored as its entries, so returning `{}` clears the object's entries. Returning
 * `undefined` leaves them as they are. Any other value is stored under the key `undefined`.
 *
 * @example
 * const byServer = operator.index(Database, 'by-server', ({ name, spec }) => ({ [spec.server]: name }))
 * byServer.get('eu-1') // readonly string[]
 */
export type DeclareIndex<Memo = AnyMemo> = <
  Ref extends HandlerResource,
  Result,
  const Field extends MaybeField<Ref> = undefined,
>(
  resource: Ref,
  idOrOptions: string | IndexOptions<Ref, Field, Memo>,
  entriesOf: (context: IndexContext<Ref, Memo>) => Result,
) => Index<KeyOf<Returned<Result>>, ValueOf<Returned<Result>>>
