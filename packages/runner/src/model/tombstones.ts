import type { ObjectInstance } from './object-instance.ts'
import type { Body } from './served-kind.ts'

/** An object that has disappeared from the watch, and whose cleanup has yet to be run or reported as missed. */
export interface Tombstone {
  /** The last known version of the object. */
  readonly body: Body
  readonly instance: ObjectInstance
  /** False if the object has only left the watch's label selector. Undefined while the server is being asked. */
  readonly wasDeleted: boolean | undefined
}

const NONE: readonly never[] = []

/** Owns the tombstones under one name, oldest first. A new object of that name waits until there are none. */
export class Tombstones {
  #all: readonly Tombstone[] = NONE

  get all(): readonly Tombstone[] {
    return this.#all
  }

  /** Adds a tombstone. Returns the function to call once it is known whether the object was deleted. */
  add(body: Body, instance: ObjectInstance): (wasDeleted: boolean) => void {
    const tombstone = { body, instance, wasDeleted: undefined as boolean | undefined }
    this.#all = [...this.#all, tombstone]
    return (wasDeleted) => void (tombstone.wasDeleted = wasDeleted)
  }

  find(uid: string): Tombstone | undefined {
    return this.#all.find(({ instance }) => instance.uid === uid)
  }

  removeOldest(): void {
    this.#all = this.#all.slice(1)
  }

  clear(): void {
    this.#all = NONE
  }
}
