import { ConfigError } from '@keelson/contracts'
import type { AnyMemo, HandlerContext } from './contexts.ts'
import type { HandlerKind } from './handler-kinds.ts'
import type { ValidateContext } from './webhook-types.ts'

/** One call of a handler on an object. */
export type HandlerCall<Memo = AnyMemo> = { readonly id: string } & (
  | { readonly kind: Exclude<HandlerKind, 'index'>; readonly context: HandlerContext<string, Memo> }
  | { readonly kind: 'validate' | 'mutate'; readonly context: ValidateContext<string, undefined, Memo> }
)

/** Calls `next` once, which calls the handler. It may throw in the handler's place, but cannot turn a failure into a success. */
export type Middleware<Memo = AnyMemo> = (call: HandlerCall<Memo>, next: () => Promise<unknown>) => unknown

/** Gives what the handler gives, so that middleware which forgets to return it, or to wait for it, loses nothing. */
export async function callThrough(
  [first, ...rest]: readonly Middleware[],
  call: HandlerCall,
  handler: () => unknown,
): Promise<unknown> {
  if (!first) return handler()
  let result: Promise<unknown> | undefined
  let isOver = false
  const next = (): Promise<unknown> => {
    if (result || isOver)
      throw new ConfigError('A middleware calls next() twice, or after it has returned. Await it once.')
    result = callThrough(rest, call, handler)
    result.catch(() => {})
    return result
  }
  try {
    await first(call, next)
  } finally {
    isOver = true
    // The call is not over while the handler runs, or a retry could run beside it.
    await result?.catch(() => {})
  }
  if (!result)
    throw new ConfigError('A middleware did not call next(). To keep a handler from running, throw or use a filter.')
  return result
}
