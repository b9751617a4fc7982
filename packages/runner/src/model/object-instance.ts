import type { VolatileState } from '@keelson/causation'
import type { AnyMemo } from '@keelson/registry'
import { CallTracker } from './call-tracker.ts'
import { ChildTracker } from './child-tracker.ts'
import { FightLog } from './fight-log.ts'
import { FollowedObjects } from './followed-objects.ts'
import { ProblemLog } from './problem-log.ts'
import type { ServedKind } from './served-kind.ts'
import { StateStore } from './state-store.ts'

/**
 * What the operator remembers about one object, from its creation to its deletion. Losing it in a restart is safe: at
 * worst, a handler whose success was not yet stored runs again.
 */
export interface ObjectInstance {
  readonly uid: string
  readonly memo: AnyMemo
  readonly state: StateStore
  readonly calls: CallTracker
  readonly children: ChildTracker
  readonly problems: ProblemLog
  readonly fights: FightLog
  readonly followed: FollowedObjects
}

export function createInstance({ memos }: ServedKind, uid: string, volatile: VolatileState): ObjectInstance {
  return {
    uid,
    memo: memos.of(uid),
    state: new StateStore(volatile),
    calls: new CallTracker(),
    children: new ChildTracker(),
    problems: new ProblemLog(),
    fights: new FightLog(),
    followed: new FollowedObjects(),
  }
}
