const BRANDS = new WeakMap<object, symbol>()

/**
 * Makes `instanceof` hold between copies of a class. The facade bundles its own copy of every package,
 * so a user who also installs one of them has two.
 */
export function brand(errorClass: { readonly prototype: Error }, name: string): void {
  const symbol = Symbol.for(`keelson.${name}`)
  BRANDS.set(errorClass, symbol)
  Object.defineProperty(errorClass.prototype, symbol, { value: true })
  Object.defineProperty(errorClass.prototype, 'name', { value: name, writable: true, configurable: true })
}

/**
 * An expected failure. Its message names the cause and the fix, so it is shown without a stack trace.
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
    // A user's subclass has no brand of its own.
    if (symbol === undefined) return Function.prototype[Symbol.hasInstance].call(this, value)
    return typeof value === 'object' && value !== null && symbol in value
  }
}

/**
 * Keelson was given something that it cannot use: an option, an id, a schema, a kubeconfig.
 *
 * @example
 * process.exitCode = error instanceof ConfigError ? 2 : 1
 */
export class ConfigError extends KeelsonError {
  static {
    brand(this, 'ConfigError')
  }
}

/** The text of anything that can be thrown. It never throws itself. */
export function messageOf(thrown: unknown): string {
  try {
    if (thrown instanceof AggregateError && !thrown.message) return messageOf(thrown.errors[0])
    const { message } = Object(thrown) as { message?: unknown }
    return typeof message === 'string' && message !== '' ? message : String(thrown)
  } catch {
    return 'a value that cannot be printed'
  }
}
