import type { Logger } from '../ports/logger.ts'

/** A logger that passes warning and error messages to `sink`, such as the console, and drops all other lines. */
export function problemLogger(sink: Record<'warn' | 'error', (message: string) => void>): Logger {
  const logger: Logger = {
    debug() {},
    info() {},
    warn: (message) => sink.warn(message),
    error: (message) => sink.error(message),
    child: () => logger,
  }
  return logger
}
