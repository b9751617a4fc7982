import { ConfigError } from '@keelson/contracts'
import type { AnyMemo, HandlerContext } from './contexts.ts'
import type { HandlerKind } from './handler-kinds.ts'
import type { ValidateContext } from './webhook-types.ts'

/** One call of a handler on an object. */
export type HandlerCall<Memo = AnyMemo> = { readonly id: string } & (
  | { readonly kind: Exclude<HandlerKind, 'index'>; readonly context: HandlerContext<string, Memo> }
  | { readonly kind: 'validate' | 'mutate'; readonly context: ValidateContext<string, undefined, Memo> }
)

/**
 * A function that wraps handler calls. A middleware must call `next` once, which runs the handler. It may throw to fail
 * the call, but cannot turn the handler's failure into a success.
 */
export type Middleware<Memo = AnyMemo> = (call: HandlerCall<Memo>, next: () => Promise<unknown>) => unknown

/**
 * The member of a context whose promise resolves when the call ends in a wait. The handler's own promise then never
 * settles, but the middleware around it must go on.
 */
export const ENDS_EARLY = Symbol('keelson.endsEarly')

/**
 * Calls the handler through the middleware, and returns the handler's own result. So the result is not lost if a
 * middleware forgets to return or await `next()`.
 */
export async function callThrough(
  [first, ...rest]: readonly Middleware[],
  call: HandlerCall,
  handler: () => unknown,
): Promise<unknown> {
  const endsEarly = (call.context as { [ENDS_EARLY]?: Promise<unknown> })[ENDS_EARLY]
  if (!first) return endsEarly ? Promise.race([handler(), endsEarly]) : handler()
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
    // Wait for the handler even if the middleware did not. Otherwise a retry could start while the handler still runs.
    await result?.catch(() => {})
  }
  if (!result)
    throw new ConfigError('A middleware did not call next(). To keep a handler from running, throw or use a filter.')
  return result
}
