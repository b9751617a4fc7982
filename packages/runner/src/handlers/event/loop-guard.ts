import { watchedValue } from '@keelson/causation'
import { isOlderVersion } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { Body } from '../../model/served-kind.ts'

/** After this many events in a row that were answered with a write, the writes are a loop through some other handler. */
const MAX_STREAK = 5

/**
 * Keeps the event handlers of one object from triggering themselves without end. A handler that stamps the time would
 * otherwise answer the event of its own stamp with another stamp.
 */
export class LoopGuard {
  /** The versions that the event handlers' patches have created, and whose events have not been handled yet. */
  readonly #echoes = new Set<string>()
  /** The versions that any write of the operator has created. */
  readonly #ownVersions = new Set<string>()
  /** How many events in a row were answered with a write, since someone else last changed the object. */
  #streak = 0
  #last: Body | undefined

  /** Nothing needs remembering. */
  get isIdle(): boolean {
    return this.#echoes.size + this.#streak === 0
  }

  noteOwnWrite(version: string): void {
    this.#ownVersions.add(version)
  }

  noteEcho(version: string): void {
    this.#echoes.add(version)
  }

  /** Call this before the handlers see a body. A change by anyone else ends the streak. */
  begin(operator: string, body: Body): void {
    const { resourceVersion } = body.metadata
    if (this.#ownVersions.has(resourceVersion) || this.#echoes.has(resourceVersion)) return
    // An event can arrive before the answer to the write that caused it, so our bookkeeping is also told by its content.
    const contentOf = (side: Body): unknown =>
      [[], ['status']].map((field) => watchedValue({ operator, body: side }, field))
    if (!this.#last || !isEqual(contentOf(this.#last), contentOf(body))) this.#streak = 0
  }

  /** Whether a patch made in answer to this body may be written. */
  allowsPatch({ metadata }: Body): boolean {
    return !this.#echoes.has(metadata.resourceVersion) && this.#streak < MAX_STREAK
  }

  /** Call this once all handlers have seen a body. `isAnswered` says whether one of their patches would change it. */
  end(body: Body, { isAnswered, isDeleted }: { readonly isAnswered: boolean; readonly isDeleted: boolean }): void {
    const { resourceVersion } = body.metadata
    this.#last = body
    if (!this.#echoes.delete(resourceVersion)) this.#streak++
    if (!isAnswered) this.#streak = 0
    for (const version of this.#ownVersions)
      if (!isOlderVersion(resourceVersion, version)) this.#ownVersions.delete(version)
    if (isDeleted) this.#echoes.clear()
  }
}
