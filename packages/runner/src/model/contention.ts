/** After this many write conflicts in a row, someone else is taken to be writing the object constantly. */
const MAX_CONFLICTS = 3
/** How long that is assumed, before a version guard is tried again. */
const CONTENDED_MS = 30_000

/** Owns the record of the objects of one kind on which version guards keep failing. */
export class Contention {
  /** By uid, in the order of the last conflict. */
  readonly #conflicts = new Map<string, { readonly count: number; readonly at: number }>()

  isContended(uid: string, now: number): boolean {
    const last = this.#conflicts.get(uid)
    return last !== undefined && last.count >= MAX_CONFLICTS && now - last.at < CONTENDED_MS
  }

  noteConflict(uid: string, now: number): void {
    for (const [other, { at }] of this.#conflicts) {
      if (now - at < CONTENDED_MS) break
      this.#conflicts.delete(other)
    }
    const count = (this.#conflicts.get(uid)?.count ?? 0) + 1
    this.#conflicts.delete(uid)
    this.#conflicts.set(uid, { count, at: now })
  }

  noteWrite(uid: string): void {
    this.#conflicts.delete(uid)
  }
}
