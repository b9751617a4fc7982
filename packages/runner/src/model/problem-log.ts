/** Owns the record of what keeps one object from being handled, outside its handlers. */
export class ProblemLog {
  #failedSyncs = 0
  #message: string | undefined

  /** How many syncs in a row have thrown. */
  get failedSyncs(): number {
    return this.#failedSyncs
  }

  /** The problem that was reported last, if it still holds. */
  get message(): string | undefined {
    return this.#message
  }

  syncEnded(result: 'succeeded' | 'failed'): void {
    this.#failedSyncs = result === 'failed' ? this.#failedSyncs + 1 : 0
  }

  /** Records a problem. Returns false if it was the last one too, so that a retry does not log it again. */
  record(message: string): boolean {
    const isNew = this.#message !== message
    this.#message = message
    return isNew
  }

  /** Forgets the problem, unless syncs are failing: the present sync may yet meet the same problem further on. */
  clear(): void {
    if (this.#failedSyncs === 0) this.#message = undefined
  }
}
