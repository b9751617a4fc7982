import { isSecret, redact } from '@keelson/causation'
import { cutMessage, isA, KeelsonError, type LogFields, messageOf } from '@keelson/contracts'
import type { OperatorConfig } from '../model/context.ts'
import type { Body } from '../model/served-kind.ts'

/**
 * Removes secrets from a text that will be stored, logged or posted: first the values of any Secret among `bodies`, and
 * then whatever the user's option `redact` finds.
 */
export function redacted(config: Pick<OperatorConfig, 'redact'>, text: string, ...bodies: readonly Body[]): string {
  // The text is cut last, because half of a secret would not be recognised.
  return cutMessage(config.redact(bodies.reduce(redact, text)))
}

/** Returns the log fields with an error's stack trace. Only unexpected errors get one, and a Secret's never do. */
export function traceOf(thrown: unknown, body: Body): LogFields | undefined {
  if (!isA(thrown, Error) || thrown instanceof KeelsonError || isSecret(body)) return undefined
  const message = messageOf(thrown)
  if (cutMessage(message) === message) return { error: thrown }
  // The log line has the start of the message already, so only the frames are kept.
  const stack = String(thrown.stack).replace(message, '…')
  return { error: Object.assign(new Error('…'), { stack: cutMessage(stack) }) }
}
