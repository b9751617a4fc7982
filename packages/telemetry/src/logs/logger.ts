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

/** How much the operator logs, in what format, and where. */
export interface LoggingOptions {
  /** The lowest level that is logged. Default: `info`. */
  readonly level?: LogLevel | 'silent'
  /** The format of log lines. Default: `json` in a Pod that has no terminal, and otherwise `text`. */
  readonly format?: 'json' | 'text'
  /**
   * Your own logger, such as a pino logger, to use in place of standard error. It receives the lines of every level,
   * and does its own filtering. Default: none.
   */
  readonly logger?: Logger | PinoLike
}

export interface Logging {
  readonly logger: Logger
  /** Loads the library that the format needs. Until then, lines are buffered. */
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
  // pino takes the fields as its first argument, and would drop them if they came second.
  const sink: Sink =
    'bindings' in logger ? pinoSink(logger) : (level, message, fields) => logger[level](message, fields)
  return (level, message, fields) => sink(level, escape(message), escapeValues(fields))
}

/**
 * Every handler call gets a child logger, and most calls log nothing. So a child's fields are merged only when a line
 * is written.
 */
function loggerOn(sink: Sink, threshold: number, boundFields: () => LogFields = () => ({})): Logger {
  const at = (level: LogLevel, rank: number): Logger['info'] =>
    rank < threshold
      ? ignore
      : (message, fields) => {
          // Fields can hold anything that a handler threw. If the line cannot be written, try again without its fields,
          // and never throw at the caller.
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

/**
 * The bound `object` and `handler` fields win over a line's own fields, so that a line keeps them even if an object's
 * data is passed as fields.
 */
function subjectOf({ object, handler }: LogFields): LogFields {
  return { ...(object !== undefined && { object }), ...(handler !== undefined && { handler }) }
}
