// A daemon outlives the body that it was started on.

import { inspect } from 'node:util'
import type { ObjectContext } from '@keelson/registry'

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
