// Connects a handler's `wait.until` to a watch.

import type { PlannedHandler } from '@keelson/registry'
import type { Follow } from '../../invoke/waits.ts'
import type { ObjectInstance } from '../../model/object-instance.ts'
import type { Body } from '../../model/served-kind.ts'
import type { SyncContext, TrackedObject } from '../../model/tracked-object.ts'
import { reportUndeclaredKind } from '../../report/outcomes.ts'

export type Following = Pick<SyncContext, 'client' | 'logger' | 'watchObject' | 'enqueue'>

export function followFor(
  context: Following,
  object: TrackedObject,
  instance: ObjectInstance,
  handler: PlannedHandler,
): Follow {
  const { followed } = instance
  return async (id, { selector, ...named }, check) => {
    const earlier = followed.foundFor(handler, id)
    if (earlier !== undefined) return earlier
    const resource = await context.client.discovery.find(selector)
    reportUndeclaredKind(context, object, handler, resource)
    // The check runs on each change, so that a change which does not end the wait costs no call of the handler.
    const missed: (Body | undefined)[] = []
    let onChange = (changed: Body | undefined): void => void missed.push(changed)
    const { body, stop } = await context.watchObject(resource, named, (changed) => onChange(changed))
    if (object.instance !== instance) return (stop(), check(body))
    const end = followed.add({ handler, id, stop })
    onChange = (changed): void => {
      if (!followed.isFollowing(handler, id)) return
      try {
        const value = check(changed)
        if (value === undefined) return
        end(value)
      } catch {
        end(undefined)
      }
      context.enqueue(object)
    }
    return [body, ...missed].map(check).find((value) => value !== undefined)
  }
}
