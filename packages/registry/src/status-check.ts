// Turns a wrong status into a compiler error of one line. Left to itself, the compiler would print the whole handler's
// type, and then one line for each level down to the field.

import type { Generated, OwnStatus, StatusResult } from './level-types.ts'

/** What a status handler may return as far as inference goes. Any status gets through to `StatusCheck`. */
export type AnyStatusResult<Ref> = MaybePromise<StatusResult<Ref> | NonNullable<unknown> | undefined | void>

/** The same for a generate handler. */
export type AnyGenerated<Ref> = MaybePromise<
  Generated<Ref> | (Omit<Generated, 'status'> & { readonly status?: unknown }) | undefined | void
>

/**
 * The type that `this` must have: `unknown` if the handler's result is right, and otherwise the message. `Result` is the
 * whole of `Any` if something other than the status is wrong, which the compiler then reports by itself.
 */
export type StatusCheck<Result, Allowed, Any, Ref> = (() => Result) extends () => MaybePromise<
  Allowed | undefined | void
>
  ? unknown
  : [Any] extends [Result]
    ? unknown
    : `The handler returns a wrong ${WrongIn<Awaited<Result>, Ref>}`

export type MaybePromise<Value> = Value | Promise<Value>

type WrongIn<Result, Ref> = OrElse<
  Result extends undefined
    ? never
    : 'status' extends keyof Result
      ? WrongPath<Result['status'], OwnStatus<Ref> | undefined, 'status'>
      : 'ready' extends keyof Result
        ? 'ready'
        : WrongPath<Result, OwnStatus<Ref>, 'status'>,
  'ready'
>

type OrElse<Type, Fallback> = [Type] extends [never] ? Fallback : Type

/** Names the deepest fields at which `Given` does not fit `Wanted`. */
type WrongPath<Given, Wanted, Path extends string> = Given extends Wanted
  ? never
  : Given extends readonly unknown[]
    ? Path
    : Given extends object
      ? [Extract<Wanted, object>] extends [never]
        ? Path
        : OrElse<WrongMembers<Given, Extract<Wanted, object>, Path>, Path>
      : Path

type WrongMembers<Given, Wanted, Path extends string> = {
  [Key in keyof Given & string]-?: Key extends keyof Wanted
    ? WrongPath<Given[Key], Wanted[Key], `${Path}.${Key}`>
    : `${Path}.${Key}, which the schema lacks`
}[keyof Given & string]
