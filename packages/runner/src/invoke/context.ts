// The parts of a context that all kinds of handler share.

import { redact, shorten } from '@keelson/causation'
import {
  type EventPoster,
  type Logger,
  type LogLevel,
  messageOf,
  type PostOptions,
  type SpecResult,
  type TypedResource,
} from '@keelson/contracts'
import { referenceTo, viewOf } from '@keelson/patch'
import type { AnyMemo, Handler, HandlerContext, ObjectContext } from '@keelson/registry'
import {
  type Body,
  type OperatorConfig,
  loggerFor,
  type ObjectKey,
  type ServedKind,
  type OperatorContext,
} from '../model/context.ts'
import { readerFor } from './cache-reader.ts'

const LEVELS: readonly LogLevel[] = ['debug', 'info', 'warn', 'error']

/** With no schema, the spec is as on the wire. It never throws, though a refinement is the user's code. */
export function parseSpec(schema: TypedResource | undefined, body: Body): SpecResult | Promise<SpecResult> {
  const failed = (error: unknown): SpecResult => ({ problem: shorten(messageOf(error)) })
  try {
    const result = schema?.parseSpec(body.spec) ?? { spec: undefined }
    return result instanceof Promise ? result.catch(failed) : result
  } catch (error) {
    return failed(error)
  }
}

export function copyOfMemo({ memo }: OperatorConfig): AnyMemo {
  return Object.assign(Object.create(Object.getPrototypeOf(memo) as object | null) as AnyMemo, memo)
}

export function memoFor(config: OperatorConfig, { memos }: ServedKind, uid: string): AnyMemo {
  const own = memos.get(uid) ?? copyOfMemo(config)
  memos.set(uid, own)
  return own
}

/** A spec that does not parse is given as it is. */
export function objectContext(
  { resource }: Pick<ServedKind, 'resource'>,
  body: Body,
  parsed: SpecResult | undefined,
  memo: AnyMemo,
): ObjectContext {
  const { metadata, spec: raw, status, labels, annotations, name, namespace, uid } = viewOf(body)
  const spec = ((parsed && parsed.problem === undefined ? parsed.spec : undefined) ?? raw) as ObjectContext['spec']
  const specProblem = parsed?.problem
  return { body, metadata, spec, specProblem, status, labels, annotations, name, namespace, uid, resource, memo }
}

export function toolsFor(
  context: OperatorContext,
  key: ObjectKey,
  handler: Handler,
  body: () => Body,
): Pick<HandlerContext, 'client' | 'cache' | 'logger' | 'events'> {
  const events = posterFor(context, body)
  const logger = loggerFor(context, key, handler)
  // Those of an event handler could be about the Events themselves, or come at every change.
  const level = handler.kind === 'event' ? undefined : context.eventsFromLogs
  return {
    client: context.client,
    cache: readerFor(context.readable, handler),
    events,
    logger: level ? posting(logger, events, level) : logger,
  }
}

export function posterFor(context: OperatorContext, body: () => Body): EventPoster {
  const { events, logger } = context
  const post =
    (type: 'Normal' | 'Warning') =>
    (reason: string, message: string, options?: PostOptions): void => {
      try {
        for (const object of [options?.regarding ?? body()].flat()) {
          // An Event about an Event would be handled in turn.
          if (object.kind === 'Event') continue
          const text = context.redact(redact(redact(messageOf(message), body()), object as Body))
          events?.record({ regarding: referenceTo(object), type, reason: messageOf(reason), message: text })
        }
      } catch (error) {
        logger.warn(`Cannot post an Event: ${messageOf(error)}`)
      }
    }
  return { normal: post('Normal'), warning: post('Warning') }
}

function posting(logger: Logger, events: EventPoster, least: LogLevel): Logger {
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
    child: (fields) => posting(logger.child(fields), events, least),
  }
}
