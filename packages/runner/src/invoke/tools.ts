import { messageOf } from '@keelson/contracts'
import type { Handler, HandlerContext } from '@keelson/registry'
import type { OperatorContext } from '../model/context.ts'
import type { Body, ObjectKey } from '../model/served-kind.ts'
import { loggerFor, posterFor, postingLogger } from '../report/channels.ts'
import { redacted, traceOf } from '../report/redaction.ts'
import { readerFor } from './cache-reader.ts'

/** The members of a context through which a handler reaches the outside. `callHandler` supplies its own. */
export type Tools = Pick<HandlerContext, 'client' | 'cache' | 'logger' | 'events'> & {
  /** Reports the rejection of a promise that the handler did not await. */
  readonly reportStray?: (reason: unknown) => void
}

/** Returns the tools of a handler in a running operator. */
export function toolsFor(
  context: Pick<OperatorContext, 'client' | 'readable' | 'logger' | 'events' | 'eventsFromLogs' | 'redact'>,
  key: ObjectKey,
  handler: Handler,
  body: () => Body,
): Tools {
  const events = posterFor(context, body)
  const logger = loggerFor(context, key, handler)
  const level = handler.traits.postsLogs ? context.eventsFromLogs : undefined
  return {
    client: context.client,
    cache: readerFor(context.readable, handler),
    events,
    reportStray(reason): void {
      const message = redacted(
        context,
        `The ${handler.kind} handler '${handler.id}' did not await a promise, which has failed: ${messageOf(reason)}`,
        body(),
      )
      logger.error(message, traceOf(reason, body()))
      events.warning('UnhandledRejection', message)
    },
    logger: level ? postingLogger(logger, events, level) : logger,
  }
}
