import { KeelsonError, messageOf } from '@keelson/contracts'

/**
 * Calls a function that the user passed as an option, such as a filter. Throws if the function returns a promise,
 * because a promise would always count as true.
 */
export function callOption<Result>(
  { kind, id }: { readonly kind: string; readonly id: string },
  what: string,
  call: () => Result,
): Result {
  try {
    const result = call()
    if (!(result instanceof Promise)) return result
    result.catch(() => {})
    throw new TypeError('it returns a promise, and must be synchronous')
  } catch (cause) {
    throw new KeelsonError(`${what} of the ${kind} handler '${id}' failed: ${messageOf(cause)}`, { cause })
  }
}
