// A daemon outlives the body that it was started on.

import { inspect } from 'node:util'
import type { Handler, ObjectContext } from '@keelson/registry'
import { objectContext, parseSpec } from '../../invoke/context.ts'
import { bodyIn } from '../../model/context.ts'
import type { TrackedObject } from '../../model/tracked-object.ts'

const MOVING = ['body', 'spec', 'status', 'metadata', 'labels', 'annotations'] as const

/** Proxies rather than getters, so that the parts still follow the object once a handler has destructured its context. */
export function liveContext(current: () => ObjectContext): ObjectContext {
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

/** The context of the freshest body, with the last spec that parsed. */
export function follow(slot: TrackedObject, handler: Handler, first: ObjectContext): () => ObjectContext {
  let context = first
  return () => {
    const body = bodyIn(slot, first.uid)
    if (!body || body === context.body) return context
    context = objectContext(slot.kind, body, handler.typed && { spec: context.spec }, first.memo)
    const take = (parsed: Awaited<ReturnType<typeof parseSpec>>): void => {
      if (parsed.problem === undefined && context.body === body)
        context = objectContext(slot.kind, body, parsed, first.memo)
    }
    const parsed = parseSpec(handler.typed, body)
    if (parsed instanceof Promise) void parsed.then(take)
    else take(parsed)
    return context
  }
}
