import { KeelsonError, messageOf } from '@keelson/contracts'

/** Calls a function that the user gave as an option. A promise would always count as true, so returning one is an error. */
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
