// A daemon outlives the body that it was started on, so its context follows the object in the cache.

import { inspect } from 'node:util'
import { isSecret } from '@keelson/causation'
import { isEqual } from '@keelson/diff'
import type { Handler, ObjectContext } from '@keelson/registry'
import { objectContext, parseSpec } from '../../invoke/object-context.ts'
import { type Body, bodyIn, type ObjectKey } from '../../model/served-kind.ts'

/** How many versions of a Secret are remembered, to keep their data out of the daemon's errors. */
const MAX_SECRETS = 10
const MOVING = ['body', 'spec', 'status', 'metadata', 'labels', 'annotations'] as const

export interface LiveObject {
  readonly context: () => ObjectContext
  readonly body: () => Body
  /** The versions of a Secret that the daemon has read. */
  readonly secrets: () => readonly Body[]
}

export function followObject(key: ObjectKey, handler: Handler, first: ObjectContext): LiveObject {
  const latest = follow(key, handler, first)
  let secrets: Body[] = []
  const current = (): ObjectContext => {
    const context = latest()
    if (isSecret(context.body) && !isEqual(secrets.at(-1)?.data, context.body.data))
      secrets = [...secrets.slice(1 - MAX_SECRETS), context.body]
    return context
  }
  return { context: () => liveContext(current), body: () => current().body, secrets: () => secrets }
}

/** The parts are proxies rather than getters, so that they still follow the object after the handler has destructured them. */
function liveContext(current: () => ObjectContext): ObjectContext {
  return { ...current(), ...Object.fromEntries(MOVING.map((part) => [part, following(() => current()[part])])) }
}

function following(read: () => unknown): unknown {
  if (typeof read() !== 'object' || Array.isArray(read())) return read()
  const now = (): object => Object(read()) as object
  return new Proxy(
    { [inspect.custom]: read },
    {
      get: (_, key): unknown => Reflect.get(now(), key),
      has: (_, key) => key in now(),
      ownKeys: () => Reflect.ownKeys(now()),
      getOwnPropertyDescriptor(_, key): PropertyDescriptor | undefined {
        const descriptor = Reflect.getOwnPropertyDescriptor(now(), key)
        return descriptor && { ...descriptor, configurable: true }
      },
      set: () => false,
      defineProperty: () => false,
      deleteProperty: () => false,
    },
  )
}

/** Returns a function that gives the context of the newest body, with the last spec that fitted the schema. */
function follow(key: ObjectKey, handler: Handler, first: ObjectContext): () => ObjectContext {
  let context = first
  return () => {
    const body = bodyIn(key, first.uid)
    if (!body || body === context.body) return context
    context = objectContext(key.kind, body, handler.typed && { spec: context.spec }, first.memo)
    const take = (parsed: Awaited<ReturnType<typeof parseSpec>>): void => {
      if (parsed.problem === undefined && context.body === body)
        context = objectContext(key.kind, body, parsed, first.memo)
    }
    const parsed = parseSpec(handler.typed, body)
    if (parsed instanceof Promise) void parsed.then(take)
    else take(parsed)
    return context
  }
}
