// Applies the option `redact`, which removes the secrets that only the user can recognise.

import { ConfigError, isA, type LogFields, type Logger, type LogLevel, messageOf } from '@keelson/contracts'
import { mapValues } from '@keelson/progress'

type Redact = (text: string) => string

const WITHHELD = "[withheld, as the option 'redact' threw or returned no string]"

export function redactionOf(option: Redact | undefined): Redact {
  if (option === undefined) return (text) => text
  if (typeof option !== 'function') throw new ConfigError("'redact' must be a function from a text to a text.")
  return (text) => {
    try {
      const redacted: unknown = option(text)
      return typeof redacted === 'string' ? redacted : WITHHELD
    } catch {
      return WITHHELD
    }
  }
}

export function redacting(logger: Logger, redact: Redact): Logger {
  const clean = (fields: LogFields): LogFields => mapValues(fields, (value) => redactedValue(value, redact))
  const at =
    (level: LogLevel): Logger['info'] =>
    (message, fields) =>
      logger[level](redact(messageOf(message)), fields && clean(fields))
  return {
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    child: (fields) => redacting(logger.child(clean(fields)), redact),
  }
}

/** An error loses its cause and its other members, which a user's own logger might print. */
function redactedValue(value: unknown, redact: Redact): unknown {
  if (typeof value === 'string') return redact(value)
  if (!isA(value, Error)) return value
  return Object.assign(new Error(redact(messageOf(value))), { stack: redact(value.stack ?? '') })
}
