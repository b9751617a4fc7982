const BRANDS = new WeakMap<object, symbol>()

/**
 * Names an error class, and makes `instanceof` work between copies of that class. The `keelson` package bundles its own
 * copy of every other package, so a user who also installs one of those has two copies of each error class.
 */
export function brand(errorClass: { readonly prototype: Error }, name: string): void {
  const symbol = Symbol.for(`keelson.${name}`)
  BRANDS.set(errorClass, symbol)
  Object.defineProperty(errorClass.prototype, symbol, { value: true })
  Object.defineProperty(errorClass.prototype, 'name', { value: name, writable: true, configurable: true })
}

/**
 * The base class of the failures that Keelson expects. The message names the cause and the fix, so the error is shown
 * without a stack trace.
 *
 * @example
 * console.error(error instanceof KeelsonError ? error.message : error)
 */
export class KeelsonError extends Error {
  static {
    brand(this, 'KeelsonError')
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    const symbol = BRANDS.get(this)
    // A subclass that a user defines has no brand of its own, so the ordinary prototype check applies.
    if (symbol === undefined) return Function.prototype[Symbol.hasInstance].call(this, value)
    return typeof value === 'object' && value !== null && symbol in value
  }
}

/**
 * Keelson was given something that it cannot use, such as an invalid option, id, schema or kubeconfig.
 *
 * @example
 * process.exitCode = error instanceof ConfigError ? 2 : 1
 */
export class ConfigError extends KeelsonError {
  static {
    brand(this, 'ConfigError')
  }
}

/** Returns a message for any thrown value, whether or not it is an `Error`. This function never throws. */
export function messageOf(thrown: unknown): string {
  try {
    if (thrown instanceof AggregateError && !thrown.message) return messageOf(thrown.errors[0])
    const { message } = Object(thrown) as { message?: unknown }
    return typeof message === 'string' && message !== '' ? message : String(thrown)
  } catch {
    return 'a value that cannot be printed'
  }
}

/** Tests the class of a thrown value. A plain `instanceof` throws for some values, such as a revoked proxy. */
export function isA<Instance>(
  thrown: unknown,
  type: abstract new (...parameters: never[]) => Instance,
): thrown is Instance {
  try {
    return thrown instanceof type
  } catch {
    return false
  }
}
