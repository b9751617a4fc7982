// The types of `operator.index`.

import type { AnyMemo, IndexContext } from './contexts.ts'
import type { HandlerResource } from './kinds.ts'
import type { MaybeField } from './on.ts'
import type { IndexOptions } from './option-types.ts'

/** For each key, the values that objects have given it. Arrays as keys compare by content. */
export interface Index<Key, Value> extends Iterable<[Key, readonly Value[]]> {
  /** How many keys have a value. */
  readonly size: number
  /** Empty for an unknown key. */
  get(key: Key): readonly Value[]
  has(key: Key): boolean
  keys(): Key[]
  /** The values of all keys. */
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
 * Keeps what `entriesOf` returns for each object: the entries of a plain object or a Map, or any other value under the
 * key `undefined`. Returning `{}` clears the object's entries, and `undefined` keeps them as they are.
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
