// The context of a handler that is called with no cluster.

import { watchedValue } from '@keelson/causation'
import { ConfigError, type Duration, parseDuration, StopError } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { type AdmissionHandler, isChange, type Operation, stepOptionsOf, watchesChanges } from '@keelson/registry'
import { storable } from '@keelson/runner'
import type { Callable, CallOptions, Findings } from './call-types.ts'
import { loggerInto } from './logs.ts'
import { type Body, bodyOf, cacheOver, NO_CLIENT } from './world.ts'

export const isAdmission = (handler: Callable): handler is AdmissionHandler => 'operations' in handler

export function changeOf(
  operator: string,
  handler: Callable,
  body: Body,
  options: CallOptions,
): { before: unknown; after: unknown; members: { operation: Operation } } {
  const old = options.before && bodyOf(options.before, handler.typed, body)
  const { operation = old ? 'UPDATE' : 'CREATE', userInfo } = options
  if (isAdmission(handler)) {
    const [before, after] = operation === 'DELETE' ? [body, undefined] : [old, body]
    const members = { operation, userInfo: { username: 'test', groups: [], ...userInfo }, dryRun: false, headers: {} }
    return { members, before: valueAt(before, handler.field), after: valueAt(after, handler.field) }
  }
  if (handler.kind === 'update' && !old)
    throw new ConfigError(`The update handler '${handler.id}' needs the old object. Pass it as 'before'.`)
  const seen = (side: Body | undefined): unknown => side && watchedValue({ operator, body: side }, handler.field)
  const reason = handler.kind === 'field' ? (old ? 'update' : 'create') : isChange(handler) ? handler.kind : undefined
  const members = { operation, reason, restored: false, type: old ? 'MODIFIED' : 'ADDED', initial: false }
  if (handler.kind === 'delete') return { members, before: seen(body), after: undefined }
  return {
    members,
    before: seen(handler.kind === 'resume' ? body : watchesChanges(handler) ? old : undefined),
    after: seen(body),
  }
}

export function toolsFor(
  found: Findings,
  body: Body,
  { objects = [], children = [], pending = [], retry = 0, client = NO_CLIENT }: CallOptions,
): object {
  const stopping = new AbortController()
  const attempt = { retry, started: new Date(), signal: stopping.signal }
  const post = (type: 'Normal' | 'Warning') => (reason: string, message: string) =>
    void found.events.push({ type, reason, message })
  const stepsUnder =
    (prefix: string) =>
    async (idOrOptions: unknown, work: (context: object) => unknown): Promise<unknown> => {
      const id = prefix + stepOptionsOf(idOrOptions).id
      if (Object.hasOwn(found.steps, id)) return found.steps[id]
      const result = storable(
        await work({ ...attempt, key: `test-${id}`, step: stepsUnder(`${id}/`) }),
        `The step '${id}'`,
        body,
      )
      found.steps = { ...found.steps, [id]: result }
      return result
    }
  const existing = children.map((sketch) => bodyOf(sketch))
  const get = (kind: string, name: string, namespace?: string): Body | undefined =>
    existing.find(
      (child) =>
        child.kind === kind &&
        child.metadata.name === name &&
        (namespace ?? child.metadata.namespace) === child.metadata.namespace,
    )
  return {
    ...attempt,
    client,
    cache: cacheOver(objects.map((sketch) => bodyOf(sketch))),
    logger: loggerInto(found.logs),
    events: { normal: post('Normal'), warning: post('Warning') },
    step: stepsUnder(''),
    pending,
    children: Object.assign(existing, { get, isComplete: true }),
    requeueAfter: (duration: Duration) =>
      void (found.requeueAfter = Math.min(found.requeueAfter ?? Infinity, parseDuration(duration, 'requeueAfter'))),
    warn: (message: string) => void found.warnings.push(message),
    stopping: stopping.signal,
    sleep: () => (stopping.abort(new StopError('shutdown')), new Promise((resolve) => setImmediate(resolve, false))),
  }
}
