import { SUMMARY_TYPES } from '@keelson/causation'
import type { PlannedHandler } from '@keelson/registry'

/** The most condition types to remember for one kind. A handler could derive its types from the object. */
const MAX_TYPES = 100
const MAX_REASONS = 50

/** Owns what the operator has learnt about the conditions of one kind. */
export class ConditionFacts {
  /** The resource has `ready: true`, so the operator keeps its summary. */
  readonly keepsReady: boolean
  readonly #dropped = new Set<string>()
  readonly #reasons = new Set<string>()
  readonly #types: Set<string>

  constructor(handlers: readonly PlannedHandler[]) {
    this.keepsReady = handlers.some(({ typed }) => typed?.keepsReady)
    this.#types = new Set(handlers.flatMap(({ condition }) => condition ?? []))
    if (this.keepsReady) this.noteTypes(SUMMARY_TYPES)
  }

  /** The members of a standard condition, such as `observedGeneration`, that the kind's schema does not keep. */
  get dropped(): ReadonlySet<string> {
    return this.#dropped
  }

  /** The types of the conditions that handlers keep. */
  get types(): ReadonlySet<string> {
    return this.#types
  }

  /** Returns whether any of the members is news. */
  noteDropped(members: readonly string[]): boolean {
    const { size } = this.#dropped
    for (const member of members) this.#dropped.add(member)
    return this.#dropped.size > size
  }

  /** Returns a reason as a metric's label. Handlers and other writers choose reasons, so only the first few get their own. */
  labelOf(reason: unknown): string {
    if (typeof reason !== 'string' || !/^\w{1,64}$/.test(reason)) return 'Other'
    if (this.#reasons.size < MAX_REASONS) this.#reasons.add(reason)
    return this.#reasons.has(reason) ? reason : 'Other'
  }

  noteTypes(types: readonly string[] = []): void {
    for (const type of types) if (this.#types.size < MAX_TYPES) this.#types.add(type)
  }
}
