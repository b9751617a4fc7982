import { isSecret, redact } from '@keelson/causation'
import { isA, KeelsonError, type LogFields } from '@keelson/contracts'
import type { OperatorConfig } from '../model/context.ts'
import type { Body } from '../model/served-kind.ts'

/**
 * Removes secrets from a text that will be stored, logged or posted: first the values of any Secret among `bodies`, and
 * then whatever the user's option `redact` finds.
 */
export function redacted(config: Pick<OperatorConfig, 'redact'>, text: string, ...bodies: readonly Body[]): string {
  return config.redact(bodies.reduce(redact, text))
}

/** Returns the log fields with an error's stack trace. Only unexpected errors get one, and a Secret's never do. */
export function traceOf(thrown: unknown, body: Body): LogFields | undefined {
  return isA(thrown, Error) && !(thrown instanceof KeelsonError) && !isSecret(body) ? { error: thrown } : undefined
}
