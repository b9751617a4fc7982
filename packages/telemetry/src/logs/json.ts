import type { Clock, LogFields, LogLevel } from '@keelson/contracts'
import { escape, partsOf, plain } from './escape.ts'
import type { LogStream, Sink } from './text.ts'

/** The part of a pino logger that Keelson uses. */
export interface PinoLike extends Readonly<Record<LogLevel, (fields: object, message: string) => void>> {
  bindings(): unknown
}

/**
 * The keys that pino writes itself. A field with such a name would put the key in the line twice, and most parsers keep
 * the last value.
 */
const RESERVED = new Set(['level', 'time', 'msg'])

export function pinoSink(pino: PinoLike): Sink {
  return (level, message, fields) => pino[level](safeFields(fields), plain(message))
}

function safeFields(fields: LogFields): LogFields {
  const entries = Object.entries(fields).map(([key, value]): [string, unknown] => {
    const isError = value instanceof Error || (key === 'error' && value !== undefined)
    // Keys such as `constructor` are renamed too: pino looks each key up in plain objects, and would find a function.
    return [RESERVED.has(key) || key in Object.prototype ? `_${key}` : key, isError ? errorOf(value) : value]
  })
  return Object.fromEntries(entries)
}

function errorOf(error: unknown): object {
  const { message, frames } = partsOf(error)
  return { message, stack: frames.length > 0 ? frames.join('\n') : undefined }
}

export function jsonSink(stream: LogStream, clock: Clock): { readonly sink: Sink; readonly load: () => Promise<void> } {
  const early: Parameters<Sink>[] = []
  let write: Sink = (...line) => void early.push(line)
  return {
    sink: (level, message, fields) => write(level, message, fields),
    async load(): Promise<void> {
      const { default: pino } = await import('pino')
      const options = {
        level: 'debug',
        base: undefined,
        timestamp: (): string => `,"time":"${new Date(clock.now()).toISOString()}"`,
        formatters: { level: (level: string) => ({ level }) },
      }
      // JSON leaves some control characters unescaped, and `kubectl logs` would pass them to a terminal.
      write = pinoSink(pino(options, { write: (line: string) => stream.write(`${escape(line.trimEnd())}\n`) }))
      for (const line of early.splice(0)) write(...line)
    },
  }
}
