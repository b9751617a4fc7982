// The two ways of telling people about an object: log lines and Kubernetes Events.

import { type EventPoster, type Logger, type LogLevel, messageOf, type PostOptions } from '@keelson/contracts'
import { referenceTo } from '@keelson/patch'
import type { Handler } from '@keelson/registry'
import type { OperatorConfig, Reporting } from '../model/context.ts'
import { type Body, labelOf, type ObjectKey } from '../model/served-kind.ts'
import { redacted } from './redaction.ts'

const LEVELS: readonly LogLevel[] = ['debug', 'info', 'warn', 'error']

export function loggerFor({ logger }: Pick<OperatorConfig, 'logger'>, key: ObjectKey, handler?: Handler): Logger {
  return logger.child(handler ? { object: labelOf(key), handler: handler.id } : { object: labelOf(key) })
}

export function posterFor(context: Pick<Reporting, 'events' | 'logger' | 'redact'>, body: () => Body): EventPoster {
  const post =
    (type: 'Normal' | 'Warning') =>
    (reason: string, message: string, options?: PostOptions): void => {
      try {
        for (const object of [options?.regarding ?? body()].flat()) {
          // An Event about an Event would be handled in turn, without end.
          if (object.kind === 'Event') continue
          const text = redacted(context, messageOf(message), body(), object as Body)
          context.events?.record({ regarding: referenceTo(object), type, reason: messageOf(reason), message: text })
        }
      } catch (error) {
        context.logger.warn(`Cannot post an Event: ${messageOf(error)}`)
      }
    }
  return { normal: post('Normal'), warning: post('Warning') }
}

/** Logs a warning, and posts it as an Event. */
export function warnAbout(context: Reporting, key: ObjectKey, body: Body, reason: string, message: string): void {
  loggerFor(context, key).warn(redacted(context, message, body))
  posterFor(context, () => body).warning(reason, message)
}

/** Returns a logger that also posts its lines as Events, from the level `least` up. */
export function postingLogger(logger: Logger, events: EventPoster, least: LogLevel): Logger {
  const at =
    (level: LogLevel): Logger['info'] =>
    (message, fields) => {
      logger[level](message, fields)
      const rank = LEVELS.indexOf(level)
      if (rank >= LEVELS.indexOf(least)) events[rank >= 2 ? 'warning' : 'normal']('Logged', message)
    }
  return {
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    child: (fields) => postingLogger(logger.child(fields), events, least),
  }
}
