// Lists the children of all generate handlers, for a delete handler.

import { observedOf } from '@keelson/apply/internal'
import { setsIn } from '@keelson/causation'
import type { ObservedChildren } from '@keelson/contracts'
import type { State } from '@keelson/progress'
import { ofKind } from '@keelson/registry'
import type { ChildSet } from '../../invoke/generate.ts'
import type { Body, ObjectKey } from '../../model/served-kind.ts'
import type { SyncContext } from '../../model/tracked-object.ts'
import { type ChildWriting, openChildren } from './open.ts'

/** The children are read from the server. After a restart no watch shows them, and a cleanup must not act on stale ones. */
export function allChildren(
  context: ChildWriting & Pick<SyncContext, 'fence'>,
  { kind }: ObjectKey,
  body: Body,
  state: State,
  signal: AbortSignal,
): ChildSet {
  return {
    async list(): Promise<ObservedChildren> {
      const listings = await Promise.all(
        setsIn(state).map(({ id, children }) => {
          const inventory = { read: async () => children, async write(): Promise<void> {} }
          const { formerly } = ofKind(kind.handlers, 'generate').find((handler) => handler.id === id) ?? {}
          return openChildren({ ...context, members: undefined }, kind, body, {
            id,
            formerly,
            inventory,
            signal,
          }).list()
        }),
      )
      if (listings.length > 0) {
        // The listing may have taken long, and the handler must not be called after the Lease has been lost.
        context.fence.check()
        context.fence.closed.throwIfAborted()
      }
      return observedOf(
        listings.flat(),
        listings.every(({ isComplete }) => isComplete),
      )
    },
    apply: async () => undefined,
  }
}
