// The compiler's view of field paths: which exist in a body, and the type that each leads to.

/** One less than its index. Paths are checked to this depth; below it any keys are accepted. */
type Shallower = [never, 0, 1, 2, 3, 4, 5]

/** The paths into `T`, as tuples. Arrays are values, not containers. */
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

/** Null and absent are the same to a handler. */
type NullAsUndefined<T> = unknown extends T ? T : T extends null ? undefined : T

/** `'spec.size'`, or `['metadata', 'labels', 'example.com/tier']` when a key holds a dot. */
export type FieldOf<Body> = string extends keyof Body
  ? string | readonly string[]
  : KeysInto<Body> | Dotted<KeysInto<Body>>

export type ValueAt<Body, Field> = NullAsUndefined<Follow<Body, Field extends string ? Split<Field> : Field>>
