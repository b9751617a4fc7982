import { styleText } from 'node:util'
import type { Clock, LogFields, LogLevel } from '@keelson/contracts'
import { escape, partsOf, plain, show } from './escape.ts'

export type Sink = (level: LogLevel, message: string, fields: LogFields) => void

export interface LogStream {
  write(text: string): unknown
  readonly isTTY?: boolean
}

const COLOURS = { debug: 'gray', info: 'green', warn: 'yellow', error: 'red' } as const

/** Writes one line per message: time, level, the `object` and `handler` fields, the message, and the other fields. */
export function textSink(stream: LogStream, clock: Clock): Sink {
  return (level, message, { object, handler, error, ...rest }) => {
    const label = level.toUpperCase().padEnd(5)
    const subject = [object, handler]
      .filter((part) => part !== undefined)
      .map(plain)
      .join(' ')
    const { message: reason = '', frames = [] } = error === undefined ? {} : partsOf(error)
    const details = Object.entries({ ...rest, error: plain(message).includes(reason) ? undefined : reason })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => ` ${key}=${typeof value === 'string' && /^[^\s"=]+$/.test(value) ? value : show(value)}`)
    const text = `${subject && `[${subject}] `}${plain(message)}${details.join('')}`
    const head = `${new Date(clock.now()).toISOString()} ${stream.isTTY ? styleText(COLOURS[level], label, { stream: process.stderr }) : label}`
    stream.write(`${[`${head} ${escape(text)}`, ...frames.map(escape)].join('\n')}\n`)
  }
}
