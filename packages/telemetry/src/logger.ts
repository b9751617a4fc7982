import { inspect, styleText } from 'node:util'
import {
  checkChoice,
  checkOptions,
  type Clock,
  ConfigError,
  type LogFields,
  type Logger,
  type LogLevel,
} from '@keelson/contracts'

export interface LoggingOptions {
  /** Default: `info`. */
  readonly level?: LogLevel | 'silent'
  /** Takes every line in place of standard error, and does its own filtering. */
  readonly logger?: Logger
}

export interface LogStream {
  write(text: string): unknown
  readonly isTTY?: boolean
}

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent']
const COLOURS = { debug: 'gray', info: 'green', warn: 'yellow', error: 'red' } as const

/** One line a message: time, level, the `object` and `handler` fields, the message, and the other fields. */
export function createLogger(options: LoggingOptions, clock: Clock, stream: LogStream = process.stderr): Logger {
  checkOptions(options, ['level', 'logger'], 'logging')
  checkChoice(options.level, LEVELS, 'The log level')
  const { logger } = options
  if (logger !== undefined) {
    if ((['debug', 'info', 'warn', 'error', 'child'] as const).every((name) => typeof logger?.[name] === 'function'))
      return harmless(logger)
    throw new ConfigError('logging.logger must have the methods debug, info, warn, error and child.')
  }
  const threshold = LEVELS.indexOf(options.level ?? 'info')

  function write(level: LogLevel, message: string, bound: LogFields, fields: LogFields | undefined): void {
    if (LEVELS.indexOf(level) < threshold) return
    const { object, handler, error, ...rest } = { ...bound, ...fields }
    const label = level.toUpperCase().padEnd(5)
    const subject = [object, handler]
      .filter((part) => part !== undefined)
      .map(plain)
      .join(' ')
    const [reason, ...frames] = errorLines(error)
    const details = Object.entries({ ...rest, error: reason && !message.includes(reason) ? reason : undefined })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => ` ${key}=${typeof value === 'string' && /^[^\s"=]+$/.test(value) ? value : show(value)}`)
    const text = `${subject && `[${subject}] `}${plain(message)}${details.join('')}`
    const head = `${new Date(clock.now()).toISOString()} ${stream.isTTY ? styleText(COLOURS[level], label, { stream: process.stderr }) : label}`
    stream.write(`${[`${head} ${escape(text)}`, ...frames.map(escape)].join('\n')}\n`)
  }

  const bind = (bound: LogFields): Logger => ({
    debug: (message, fields) => write('debug', message, bound, fields),
    info: (message, fields) => write('info', message, bound, fields),
    warn: (message, fields) => write('warn', message, bound, fields),
    error: (message, fields) => write('error', message, bound, fields),
    child: (fields) => bind({ ...bound, ...fields }),
  })
  return harmless(bind({}))
}

/** Fields can hold whatever a handler threw, and a line that cannot be written must not take the work down with it. */
function harmless(logger: Logger): Logger {
  const at =
    (level: LogLevel): Logger['info'] =>
    (message, fields) => {
      try {
        logger[level](message, fields)
      } catch {
        if (fields) at(level)(message)
      }
    }
  return {
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    child: (fields) => harmless(logger.child(fields)),
  }
}

/** The message and the frames. An error's other members are left out, as they often hold a whole request. */
function errorLines(error: unknown): string[] {
  if (!(error instanceof Error)) return error === undefined ? [] : [plain(error)]
  return [error.message, ...(error.stack ?? '').split('\n').filter((line) => line.startsWith('    at '))]
}

function plain(value: unknown): string {
  return typeof value === 'string' ? value : show(value)
}

function show(value: unknown): string {
  return inspect(value, { breakLength: Infinity, compact: true, depth: 4 })
}

/** Text from an object must not be able to start a line of its own, or talk to the terminal. */
function escape(text: string): string {
  return text.replaceAll(/[\p{Cc}\u2028\u2029]/gu, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
