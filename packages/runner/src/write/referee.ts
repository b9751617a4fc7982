// Asks the record of fights before something is written again that another writer has undone, and reports the fights.

import { describeFight, type Fight, Fights, type UndoneStatus } from '@keelson/causation'
import type { Referee } from '@keelson/contracts'
import { formatField, lastWriterOf } from '@keelson/patch/internal'
import type { PlannedHandler } from '@keelson/registry'
import type { OperatorConfig, Reporting } from '../model/context.ts'
import type { FightOwner } from '../model/fight-log.ts'
import type { ObjectInstance } from '../model/object-instance.ts'
import { type Body, bodyIn, labelOf, type ObjectKey } from '../model/served-kind.ts'
import { loggerFor, posterFor } from '../report/channels.ts'

export type Refereeing = Reporting & Pick<OperatorConfig, 'clock'>

/** The object's handlers cannot run while its state or finalizer is missing, so that wait is kept short. */
const MAX_STATE_WAIT_MS = 30_000

function fightsOf(context: Refereeing, key: ObjectKey, { uid, fights }: ObjectInstance, owner: FightOwner): Fights {
  const report = (fight: Fight): void => {
    const [message, body] = [describeFight(fight), bodyIn(key, uid)]
    context.meter?.contested(key.kind.queues.syncs.controller, fight)
    loggerFor(context, key, typeof owner === 'object' ? owner : undefined).warn(message)
    if (body) posterFor(context, () => body).warning('Contested', message)
  }
  return fights.open(
    owner,
    () => new Fights(() => context.clock.now(), report, owner === 'state' ? MAX_STATE_WAIT_MS : undefined),
  )
}

export function refereeOfChildren(
  context: Refereeing,
  key: ObjectKey,
  instance: ObjectInstance,
  handler: PlannedHandler,
): Referee {
  return {
    judge: (subject, undone) =>
      undone.length > 0 || instance.fights.find(handler)
        ? fightsOf(context, key, instance, handler).judge(subject, undone)
        : 'repair',
    noteRepair: (subject) => instance.fights.find(handler)?.noteRepair(subject),
  }
}

/** Judges fields of the object itself, one by one, for one write. Fields are given as the keys of a `managedFields` set. */
export interface FieldReferee {
  /** Whether the field was found undone earlier and is not repaired yet. With no keys, whether any field may be. */
  readonly isKnown: (keys: readonly string[]) => boolean
  /** Whether the field may be put back now. */
  allows(field: UndoneStatus): Promise<boolean>
  /** Call this once the write has succeeded. */
  noteWritten(): void
}

export function refereeOfFields(
  context: Refereeing,
  key: ObjectKey,
  instance: ObjectInstance,
  owner: FightOwner,
  { body, fieldManager }: { readonly body: Body; readonly fieldManager: string },
): FieldReferee {
  const allowed: string[] = []
  return {
    isKnown(keys): boolean {
      const fights = instance.fights.find(owner)
      return fights !== undefined && (keys.length === 0 || fights.isUndone(labelOf(key), formatField(keys)))
    },
    async allows({ keys, isAddition }): Promise<boolean> {
      const [fights, field] = [fightsOf(context, key, instance, owner), formatField(keys)]
      // The cache drops `managedFields` for most kinds. They are worth a request only when a report will need them.
      const needsRead = !body.metadata.managedFields && fights.isAboutToReport(labelOf(key), field)
      const full = (needsRead ? await key.kind.api.find(body) : undefined) ?? body
      const manager = lastWriterOf(full, keys, (other) => other === fieldManager)
      const isAllowed = fights.judge(labelOf(key), [{ field, manager, isAddition }]) === 'repair'
      if (isAllowed) allowed.push(field)
      return isAllowed
    },
    noteWritten(): void {
      for (const field of allowed) instance.fights.find(owner)?.noteRepair(labelOf(key), field)
    },
  }
}
