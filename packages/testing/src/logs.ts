import type { LogFields, Logger, LogLevel } from '@keelson/contracts'

/** One line that the operator or a handler has logged during a test. */
export interface LogLine {
  readonly level: LogLevel
  readonly message: string
  readonly fields: LogFields
}

export function loggerInto(lines: LogLine[], bound: LogFields = {}): Logger {
  const at =
    (level: LogLevel): Logger['info'] =>
    (message, fields) =>
      void lines.push({ level, message, fields: { ...bound, ...fields } })
  return {
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    child: (fields) => loggerInto(lines, { ...bound, ...fields }),
  }
}
