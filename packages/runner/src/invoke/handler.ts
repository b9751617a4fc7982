// What every call of a handler on an object has in common: its context, its stored result and its outcome. The
// functions for event, daemon and index handlers are here too. task.ts has the one for all other kinds.

import type { CacheEvent } from '@keelson/cache'
import { type Outcome, putInStatus } from '@keelson/causation'
import type { KubeObject } from '@keelson/client'
import { type Clock, KeelsonError, type Logger, type SpecResult } from '@keelson/contracts'
import type { Patch } from '@keelson/patch'
import { watchfulPatch } from '@keelson/patch/internal'
import {
  type DaemonContext,
  type Handler,
  type HandlerContext,
  matchesObject,
  type ObjectContext,
  type Trigger,
} from '@keelson/registry'
import type { OperatorConfig } from '../model/context.ts'
import type { Body } from '../model/served-kind.ts'
import { redacted } from '../report/redaction.ts'
import { type Attempt, attempt, type Ending, failureOf } from './attempt.ts'
import { objectContext, parseSpec } from './object-context.ts'
import { reportingStrays } from './strays.ts'
import type { Tools } from './tools.ts'

export interface CallParts {
  readonly object: ObjectContext
  readonly tools: Tools
  readonly patch: Patch
  /** How many attempts have failed before this one. */
  readonly retry: number
  /** When the first attempt began. */
  readonly started: number
  readonly triggeredBy: readonly Trigger[]
}

/** Calls `run` with the handler's context. A promise that it leaves behind, and that rejects, is reported on the object. */
export function withContext<Result>(
  parts: CallParts,
  signal: AbortSignal,
  hasEnded: () => boolean,
  run: (context: HandlerContext) => Result,
): Result {
  const { logger, reportStray = () => {} } = parts.tools
  const patch = watchfulPatch(parts.patch, (message) => logger.warn(message), hasEnded)
  return reportingStrays(reportStray, () => run(contextFor(parts, patch, signal)))
}

function contextFor(
  { object, tools, retry, started, triggeredBy }: CallParts,
  patch: Patch,
  signal: AbortSignal,
): HandlerContext {
  // The members are listed one by one, because spreading objects costs more time than a small handler does.
  return {
    body: object.body,
    metadata: object.metadata,
    spec: object.spec,
    specProblem: object.specProblem,
    status: object.status,
    labels: object.labels,
    annotations: object.annotations,
    name: object.name,
    namespace: object.namespace,
    uid: object.uid,
    resource: object.resource,
    memo: object.memo,
    client: tools.client,
    cache: tools.cache,
    events: tools.events,
    logger: tools.logger,
    patch,
    triggeredBy,
    retry,
    started: new Date(started),
    signal,
  }
}

/** Acts on the option `result`, which stores what the handler returns in the status. */
export function storeResult(handler: Handler, { patch, body }: HandlerContext, value: unknown): void {
  if (handler.storesResult) putInStatus(patch, handler.id, value, body)
}

/** `bodies` are the versions of the object that the call has seen. A Secret's values are removed from the error. */
export function outcomeOf(config: Pick<OperatorConfig, 'redact'>, ending: Ending, ...bodies: Body[]): Outcome {
  if (ending.type === 'returned') return { type: 'success' }
  if (ending.type === 'interrupted') return { type: 'interrupted' }
  const failure = failureOf(ending)
  return { ...failure, message: redacted(config, failure.message, ...bodies) }
}

export interface EventCall extends Pick<CallParts, 'patch'>, Pick<ObjectContext, 'resource' | 'memo'> {
  readonly event: Pick<CacheEvent<KubeObject>, 'type' | 'initial'> & { readonly object: Body }
  readonly tools: () => Tools
  readonly stopping?: AbortSignal
}

/** Calls an event handler if the object passes its filters. The attempt's value says whether it did. */
export function invokeEvent(clock: Clock, handler: Handler<'event'>, call: EventCall): Attempt {
  const { type, initial, object: body } = call.event
  const started = clock.now()
  return attempt(clock, handler.policy.timeout, call.stopping, async (signal, hasEnded) => {
    const object = objectContext(call, body, await parseSpec(handler.typed, body), call.memo)
    if (!matchesObject(handler, Object.assign(object, { type, initial }))) return false
    await withContext(
      { object, tools: call.tools(), patch: call.patch, retry: 0, started, triggeredBy: [{ type: 'event' }] },
      signal,
      hasEnded,
      async (context) => storeResult(handler, context, await handler.run(Object.assign(context, { type, initial }))),
    )
    return true
  })
}

export interface DaemonCall extends Pick<DaemonContext, 'stopping' | 'sleep'> {
  /** How long to sleep before the handler is called. */
  readonly delay: number
  /** Is called after the delay, so that the handler begins with the object as it then is. */
  readonly parts: () => CallParts
}

export function invokeDaemon(clock: Clock, handler: Handler<'daemon'>, call: DaemonCall): Attempt {
  const { stopping, sleep, delay } = call
  return attempt(clock, handler.policy.timeout, undefined, async (signal, hasEnded) => {
    if (delay > 0 && !(await sleep(delay))) return
    await withContext(call.parts(), signal, hasEnded, async (context) =>
      storeResult(handler, context, await handler.run(Object.assign(context, { stopping, sleep }))),
    )
  })
}

export interface IndexCall extends Pick<ObjectContext, 'resource' | 'memo' | 'body'> {
  readonly logger: Logger
  readonly signal: AbortSignal
  readonly retry: number
  readonly started: Date
}

/** Returns an object's entries for an index. It returns a promise only if the schema or the index function is asynchronous. */
export function invokeIndex(handler: Handler<'index'>, { resource, memo, body, ...own }: IndexCall): unknown {
  function entriesFor(parsed: SpecResult): unknown {
    if (parsed.problem !== undefined) throw new KeelsonError(`The spec does not fit its schema: ${parsed.problem}`)
    const object = objectContext({ resource }, body, parsed, memo)
    return matchesObject(handler, object) ? handler.run({ ...object, ...own }) : {}
  }
  const parsed = parseSpec(handler.typed, body)
  return parsed instanceof Promise ? parsed.then(entriesFor) : entriesFor(parsed)
}
