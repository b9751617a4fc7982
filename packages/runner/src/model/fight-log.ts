import type { Fights } from '@keelson/causation'
import { isEqual } from '@keelson/diff'
import type { ConditionUpdate } from '@keelson/patch'
import type { PlannedHandler } from '@keelson/registry'

/** Who writes a contested field: a level-triggered handler, or the operator for its state or its interim conditions. */
export type FightOwner = PlannedHandler | 'state' | 'conditions'

/** Owns the fights over one object and its children, and the times at which they need another sync. */
export class FightLog {
  // Most objects never have a fight, so the maps are created on demand.
  #fights: Map<FightOwner, Fights> | undefined
  #dueAt: Map<FightOwner, number> | undefined
  #written: readonly ConditionUpdate[] = []

  /** Remembers written conditions that follow from the stored state: the summary, and those of change handlers, timers and daemons. */
  noteWritten(written: readonly ConditionUpdate[]): void {
    if (written.length > 0)
      this.#written = [
        ...this.#written.filter(({ type }) => !written.some((update) => update.type === type)),
        ...written,
      ]
  }

  /** Such a condition changes with the handlers' results. Only writing the very same one again is a repair. */
  wasWritten(update: ConditionUpdate): boolean {
    return this.#written.some((last) => isEqual(last, update))
  }

  /** The time of the next sync that a fight needs. */
  get nextDueAt(): number | undefined {
    return this.#dueAt?.size ? Math.min(...this.#dueAt.values()) : undefined
  }

  find(owner: FightOwner): Fights | undefined {
    return this.#fights?.get(owner)
  }

  open(owner: FightOwner, create: () => Fights): Fights {
    const fights = this.find(owner) ?? create()
    ;(this.#fights ??= new Map()).set(owner, fights)
    return fights
  }

  /** Returns the open fight for a handler's condition to report: its own, or else one over the object's state. */
  shownBy(owner: FightOwner): Fights['open'] {
    return this.find(owner)?.open ?? this.find('state')?.open
  }

  /** Asks for a sync at the time when the owner's fight needs one, if it has a fight. */
  schedule(owner: FightOwner, until: number | undefined): void {
    if (until === undefined) this.#dueAt?.delete(owner)
    else (this.#dueAt ??= new Map()).set(owner, until)
  }

  /** Returns the handlers whose time has come, and forgets all the times that have. */
  takeDue(now: number): PlannedHandler[] {
    const due = [...(this.#dueAt ?? [])].flatMap(([owner, at]) => (at <= now ? [owner] : []))
    for (const owner of due) this.#dueAt?.delete(owner)
    return due.filter((owner) => typeof owner === 'object')
  }
}
