import { type Mark, pathOf, refOf } from './marks.ts'
import type { Body, ChildRef } from './types.ts'

const MAX_DOUBTS = 100

interface Applied {
  readonly ref: ChildRef
  readonly mark: Mark
}

/**
 * What one process remembers about a set's children from one `apply` to the next. Nothing here is needed for safety. It
 * lets the set know a child that has lost its marks, tell a repair from a change, and see a success that was brief.
 */
export class SetHistory {
  #applied = new Map<string, { readonly uid: string; readonly digest: string | undefined; readonly proof: string }>()
  #succeeded: readonly Body[] = []
  #doubted: Set<string> | undefined
  #awaited: ReadonlySet<string> | 'all' | undefined

  /** The `once` children that a watch has shown as ready, and whose success is not stored yet. */
  get succeeded(): readonly Body[] {
    return this.#succeeded
  }

  noteSucceeded(child: Body): void {
    this.#succeeded = [...this.#succeeded.filter(({ metadata }) => metadata.uid !== child.metadata.uid), child]
  }

  noteStored(children: readonly Body[]): void {
    if (children.length > 0) this.#succeeded = this.#succeeded.filter((child) => !children.includes(child))
  }

  /** Records the paths of the children whose readiness decides what the next `apply` does or reports. */
  awaitStatusOf(paths: readonly string[] | 'all'): void {
    this.#awaited = paths === 'all' ? paths : paths.length > 0 ? new Set(paths) : undefined
  }

  awaitsStatusOf(child: Body): boolean {
    return this.#awaited === 'all' || this.#awaited?.has(pathOf(refOf(child))) === true
  }

  noteApplied({ ref, mark }: Applied, { metadata }: Body): void {
    this.#applied.set(pathOf(ref), { uid: metadata.uid, digest: mark.applied, proof: mark.proof })
  }

  /** Whether this very declaration has been applied before. */
  wasApplied({ ref, mark }: Applied): boolean {
    const last = this.#applied.get(pathOf(ref))
    return last !== undefined && last.digest === mark.applied
  }

  /** The proof in the mark that was last applied to this child, which saves computing it again. */
  proofAt(ref: ChildRef): string | undefined {
    return this.#applied.get(pathOf(ref))?.proof
  }

  hadChildAt(ref: ChildRef): boolean {
    return this.#applied.has(pathOf(ref))
  }

  /** Whether this very object has been our child. */
  knows(body: Body): boolean {
    return this.#applied.get(pathOf(refOf(body)))?.uid === body.metadata.uid
  }

  /** Returns true the first time that it is asked about an object whose mark is not trusted. */
  isNewDoubt({ metadata: { uid } }: Body): boolean {
    const doubted = (this.#doubted ??= new Set())
    if (doubted.has(uid) || doubted.size >= MAX_DOUBTS) return false
    doubted.add(uid)
    return true
  }

  /** Forgets the children that are no longer declared. */
  retain(paths: ReadonlySet<string | undefined>): void {
    for (const path of this.#applied.keys()) if (!paths.has(path)) this.#applied.delete(path)
  }
}
