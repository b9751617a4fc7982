// Decides whether a validate or mutate handler applies to a request, and builds the context that it is called with.

import { type ApiResource, type Client, ConfigError, type Logger, type SpecResult } from '@keelson/contracts'
import { diff, type DiffItem, isEqual, valueAt } from '@keelson/diff'
import type { Patch } from '@keelson/patch'
import { type AdmissionHandler, type AnyMemo, matchesObject, type ObjectContext } from '@keelson/registry'
import { withoutServerMetadata } from './bookkeeping.ts'
import type { Deadline } from './deadline.ts'
import type { AdmissionRequest, Body, Caller, ReviewParts } from './types.ts'

export interface AdmissionCall {
  readonly parts: ReviewParts
  readonly request: AdmissionRequest
  readonly resource: ApiResource
  readonly caller: Caller
  readonly deadline: Deadline
}

export type Parsed = Partial<SpecResult> & { readonly spec?: unknown }

const EMPTY = Object.freeze({})

/**
 * Builds the object's part of the context. A new object may have no name or uid yet, and the options object of a
 * CONNECT has no metadata at all.
 */
export function objectOf(
  { request, resource, parts }: AdmissionCall,
  body: Body,
  parsed: Parsed | undefined,
  memo?: AnyMemo,
): ObjectContext {
  const metadata = body.metadata ?? EMPTY
  const uid = metadata.uid ?? ''
  return {
    body,
    metadata,
    spec: (parsed?.spec ?? body.spec ?? EMPTY) as ObjectContext['spec'],
    specProblem: parsed?.problem,
    status: (body.status ?? EMPTY) as ObjectContext['status'],
    labels: metadata.labels ?? EMPTY,
    annotations: metadata.annotations ?? EMPTY,
    name: metadata.name ?? request.name,
    namespace: resource.namespaced ? request.namespace : undefined,
    uid,
    resource,
    memo: memo ?? parts.memoOf(uid),
  }
}

export function isForRequest(handler: AdmissionHandler, { request, resource, parts }: AdmissionCall): boolean {
  const { operation, subresource, namespace, before, after } = request
  const { field, filters } = handler
  if (!handler.operations.includes(operation)) return false
  if (handler.subresource !== '*' && handler.subresource !== subresource) return false
  if (resource.namespaced && namespace !== undefined && !parts.serves(namespace)) return false
  return field.length === 0 || filters.value !== undefined || !isEqual(valueAt(before, field), valueAt(after, field))
}

export function matches(handler: AdmissionHandler, object: ObjectContext): boolean {
  const { field, filters } = handler
  // Without a `value` filter, the field only has to have changed. It need not exist, because its removal is a change.
  return matchesObject(field.length > 0 && filters.value === undefined ? { ...handler, field: [] } : handler, object)
}

export function loggerFor({ parts, request }: AdmissionCall, { id }: AdmissionHandler): Logger {
  const { kind, namespace, name } = request
  return parts.logger.child({ object: `${kind} ${namespace ? `${namespace}/` : ''}${name}`, handler: id })
}

export function contextOf(
  call: AdmissionCall,
  handler: AdmissionHandler,
  object: ObjectContext,
  own: { readonly warn: (message: string) => void; readonly patch?: Patch },
): ObjectContext {
  const { parts, request, caller, deadline } = call
  const { operation, subresource, userInfo, dryRun, before, after } = request
  const { body, metadata, spec, status, labels, annotations, name, namespace, uid, resource, memo } = object
  // The members are listed one by one, because spreading objects costs more time than a small handler does.
  const context = {
    body,
    metadata,
    spec,
    specProblem: object.specProblem,
    status,
    labels,
    annotations,
    name,
    namespace,
    uid,
    resource,
    memo,
    operation,
    subresource,
    userInfo,
    dryRun,
    warn: own.warn,
    headers: caller.headers ?? EMPTY,
    peer: caller.peer,
    before: valueAt(before, handler.field),
    after: valueAt(after, handler.field),
    retry: 0,
    started: new Date(deadline.began),
    client: parts.client ?? NO_CLIENT,
    cache: parts.cacheFor(handler),
    logger: loggerFor(call, handler),
  }
  if (own.patch) Object.assign(context, { patch: own.patch })
  Object.defineProperty(context, SOURCE, { value: { call, field: handler.field } })
  return Object.defineProperty(Object.defineProperty(context, 'diff', LAZY_GETTERS.diff), 'signal', LAZY_GETTERS.signal)
}

const SOURCE = Symbol('source')

interface LazyContext {
  readonly [SOURCE]: { readonly call: AdmissionCall; readonly field: readonly string[]; changes?: DiffItem[] }
}

/**
 * Lazy getters for `diff` and `signal`, which most handlers never read. All contexts share these getters, because
 * creating new ones for each context would cost more than the laziness saves.
 */
const LAZY_GETTERS = {
  diff: {
    enumerable: true,
    get(this: LazyContext): DiffItem[] {
      const { call, field } = this[SOURCE]
      const sideOf = (body: Body | undefined): unknown => valueAt(body && withoutServerMetadata(body), field)
      return (this[SOURCE].changes ??= diff(sideOf(call.request.before), sideOf(call.request.after)))
    },
  },
  signal: {
    enumerable: true,
    get(this: LazyContext): AbortSignal {
      return this[SOURCE].call.deadline.signal()
    },
  },
}

const NO_CLIENT = new Proxy(EMPTY as Client, {
  get(): never {
    throw new ConfigError('The operator is not running, so its handlers have no client. Start it first.')
  },
})
