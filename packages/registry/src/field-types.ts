// Types that let the compiler check the `field` option: which paths exist in a body, and the type at each path.

/** `Shallower[N]` is N - 1, which counts down the depth of `KeysInto`. At depth 0, any further keys are accepted. */
type Shallower = [never, 0, 1, 2, 3, 4, 5]

/** The paths into `T`, as tuples of keys. A path can end at an array, but cannot lead into it. */
type KeysInto<T, Depth extends number = 6> = unknown extends T
  ? readonly [string, ...string[]]
  : T extends readonly unknown[]
    ? never
    : T extends object
      ? Depth extends 0
        ? readonly [string, ...string[]]
        : {
            [Key in keyof T & string]: readonly [Key] | readonly [Key, ...KeysInto<T[Key], Shallower[Depth]>]
          }[keyof T & string]
      : never

type Dotted<Keys> = Keys extends readonly [infer Only extends string]
  ? Only
  : Keys extends readonly [infer First extends string, ...infer Rest]
    ? `${First}.${Dotted<Rest>}`
    : string

type Split<Path> = Path extends `${infer First}.${infer Rest}` ? [First, ...Split<Rest>] : [Path]

type Member<T, Key> = unknown extends T
  ? unknown
  : T extends null | undefined
    ? undefined
    : Key extends keyof T
      ? string extends keyof T
        ? T[Key] | undefined
        : T[Key]
      : undefined

type Follow<T, Keys> = Keys extends readonly [infer First, ...infer Rest]
  ? Follow<Member<T, First>, Rest>
  : Keys extends readonly []
    ? T
    : unknown

/** A handler receives `undefined` for a field that is null, just as for a field that is absent. */
type NullAsUndefined<T> = unknown extends T ? T : T extends null ? undefined : T

/**
 * The path of a field in `Body`, such as `'spec.size'`. If a key contains a dot, write the path as an array:
 * `['metadata', 'labels', 'example.com/tier']`.
 */
export type FieldOf<Body> = string extends keyof Body
  ? string | readonly string[]
  : KeysInto<Body> | Dotted<KeysInto<Body>>

export type ValueAt<Body, Field> = NullAsUndefined<Follow<Body, Field extends string ? Split<Field> : Field>>
