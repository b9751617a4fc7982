/** Something that the operator had written, and that another writer has changed. */
export interface Undone {
  /** The field's path. Undefined if the whole object has been deleted. */
  readonly field: string | undefined
  /** The other writer's field manager, if the server's records show it. They do not for most removals. */
  readonly manager: string | undefined
  /** The field still holds all that we declare, and the other writer has only added to it. */
  readonly isAddition: boolean
}

/** Whether to put a field back now, to leave it for a while, or to accept the other writer's additions. */
export type Verdict = 'repair' | 'wait' | 'settle'

/** Keeps the operator from repairing the same thing in a tight loop. `subject` names an object, for messages. */
export interface Referee {
  judge(subject: string, undone: readonly Undone[]): Verdict
  noteRepair(subject: string): void
}
