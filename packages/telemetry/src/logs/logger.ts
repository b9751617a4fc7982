import {
  checkChoice,
  checkOptions,
  type Clock,
  ConfigError,
  type LogFields,
  type Logger,
  type LogLevel,
} from '@keelson/contracts'
import { escape, escapeValues } from './escape.ts'
import { jsonSink, type PinoLike, pinoSink } from './json.ts'
import { type LogStream, type Sink, textSink } from './text.ts'

export interface LoggingOptions {
  /** Default: `info`. */
  readonly level?: LogLevel | 'silent'
  /** Default: `json` in a Pod, unless it has a terminal, and otherwise `text`. */
  readonly format?: 'json' | 'text'
  /** Takes every line in place of standard error, and does its own filtering. A pino logger will do. */
  readonly logger?: Logger | PinoLike
}

export interface Logging {
  readonly logger: Logger
  /** Loads what the format needs. Until then, lines are kept back. */
  readonly load: () => Promise<void>
}

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent']

export function createLogging(
  options: LoggingOptions,
  clock: Clock,
  stream: LogStream = process.stderr,
  env: NodeJS.ProcessEnv = process.env,
): Logging {
  checkOptions(options, ['level', 'format', 'logger'], 'logging')
  checkChoice(options.level, LEVELS, 'The log level')
  checkChoice(options.format, ['json', 'text'], 'The log format')
  const { logger, level = 'info', format = env.KUBERNETES_SERVICE_HOST && !stream.isTTY ? 'json' : 'text' } = options
  const load = (): Promise<void> => Promise.resolve()
  if (logger !== undefined) return { logger: loggerOn(usersSink(logger), 0), load }
  const threshold = LEVELS.indexOf(level)
  if (format === 'text') return { logger: loggerOn(textSink(stream, clock), threshold), load }
  const json = jsonSink(stream, clock)
  return { logger: loggerOn(json.sink, threshold), load: json.load }
}

function usersSink(logger: Logger | PinoLike): Sink {
  if (!(['debug', 'info', 'warn', 'error'] as const).every((name) => typeof logger?.[name] === 'function'))
    throw new ConfigError('logging.logger must have the methods debug, info, warn and error.')
  // pino takes the fields first, and would drop them from second place.
  const sink: Sink =
    'bindings' in logger ? pinoSink(logger) : (level, message, fields) => logger[level](message, fields)
  return (level, message, fields) => sink(level, escape(message), escapeValues(fields))
}

/** Each call of a handler gets a child, and most write nothing. So its fields are merged only for a line. */
function loggerOn(sink: Sink, threshold: number, boundFields: () => LogFields = () => ({})): Logger {
  const at = (level: LogLevel, rank: number): Logger['info'] =>
    rank < threshold
      ? ignore
      : (message, fields) => {
          // Fields can hold whatever a handler threw, and a line that cannot be written must not take the work down with it.
          try {
            sink(level, message, merged(boundFields(), fields))
          } catch {
            if (fields) at(level, rank)(message)
          }
        }
  return {
    debug: at('debug', 0),
    info: at('info', 1),
    warn: at('warn', 2),
    error: at('error', 3),
    child(fields): Logger {
      const own = { ...fields }
      return loggerOn(sink, threshold, () => merged(boundFields(), own))
    },
  }
}

function ignore(): void {}

function merged(bound: LogFields, fields: LogFields | undefined): LogFields {
  return fields ? { ...bound, ...fields, ...subjectOf(bound) } : bound
}

/** A line stays tied to its object and handler, even if an object's own data is passed as fields. */
function subjectOf({ object, handler }: LogFields): LogFields {
  return { ...(object !== undefined && { object }), ...(handler !== undefined && { handler }) }
}
