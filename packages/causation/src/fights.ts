// Decides what to do when another writer keeps undoing what the operator writes. The first few times the field is put
// back at once. After that the operator leaves mere additions alone, and otherwise repairs less and less often.

import { backoffDelay, type Referee, type Undone, type Verdict } from '@keelson/contracts'

/** How often a field is put back at once before it counts as contested. */
const FREE_REPAIRS = 3
/** A field that is undone within this time of its repair is being fought over by a program, and the repairs slow down. */
const QUICK_MS = 30_000
/** A field that is undone more slowly, as by a GitOps tool's periodic sync, is reported but still repaired at once. */
const SLOW_MS = 15 * 60_000
/** How long a repair must last before the fight counts as over. */
const HOLD_MS = 5000
const BACKOFF = { initial: 1000, max: 5 * 60_000 }

export interface Fight extends Undone {
  /** Names the object that the field is in, as in `Service shop/web`. */
  readonly subject: string
  readonly verdict: Verdict
}

interface FieldRecord {
  readonly undone: Undone
  /** How often in a row the field has been undone, and how often in a row quickly. */
  readonly count: number
  readonly quickCount: number
  readonly repairedAt: number
  readonly isUndone: boolean
}

export function describeFight({ subject, field, manager, verdict }: Fight): string {
  const who = manager ? `The field manager '${manager}'` : 'Another writer'
  if (verdict === 'settle') return `${who} keeps adding to ${field} of ${subject}. Its additions are left alone.`
  const what = field === undefined ? `deleting ${subject}` : `undoing ${field} of ${subject}`
  return `${who} keeps ${what}. Stop that writer, or no longer declare what it changes.`
}

/** Owns the record of the fields that others have undone, for one handler or one piece of bookkeeping. */
export class Fights implements Referee {
  readonly #subjects = new Map<string, Map<string | undefined, FieldRecord>>()
  readonly #now: () => number
  readonly #report: (fight: Fight) => void
  readonly #maxWait: number
  #sweptAt = -Infinity

  /** `report` is called each time that a contested field is found undone again. */
  constructor(now: () => number, report: (fight: Fight) => void, maxWait = BACKOFF.max) {
    this.#now = now
    this.#report = report
    this.#maxWait = maxWait
  }

  /** Judging the same fields again counts for nothing until `noteRepair`. No fields means a new declaration, which starts over. */
  judge(subject: string, undone: readonly Undone[]): Verdict {
    const now = this.#now()
    this.#forgetOld(now)
    if (undone.length === 0) return (this.#subjects.delete(subject), 'repair')
    const fields = this.#subjects.get(subject) ?? new Map<string | undefined, FieldRecord>()
    this.#subjects.set(subject, fields)
    const verdicts = undone.map((one) => {
      const last = fields.get(one.field)
      const record = last?.isUndone ? { ...last, undone: one } : undoneAgain(last, one, now)
      fields.set(one.field, record)
      const verdict = this.#verdictOn(record, now)
      if (!last?.isUndone && record.count > FREE_REPAIRS) this.#report({ ...one, subject, verdict })
      return verdict
    })
    return verdicts.includes('repair') ? 'repair' : verdicts.includes('wait') ? 'wait' : 'settle'
  }

  /** Whether a field has been found undone, and has not been repaired since. */
  isUndone(subject: string, field: string): boolean {
    return this.#subjects.get(subject)?.get(field)?.isUndone === true
  }

  /** Whether finding this field undone now would make `judge` report it. */
  isAboutToReport(subject: string, field: string): boolean {
    return (this.#subjects.get(subject)?.get(field)?.count ?? 0) >= FREE_REPAIRS
  }

  /** Records that the subject's fields have been put back, or only this one. */
  noteRepair(subject: string, only?: string): void {
    const fields = this.#subjects.get(subject)
    for (const [field, record] of fields ?? [])
      if (record.isUndone && field === (only ?? field))
        fields?.set(field, { ...record, isUndone: false, repairedAt: this.#now() })
  }

  /** Returns the open fight that needs attention first: its next repair is due at `until`, or its last one has held by then. */
  get open(): (Fight & { readonly until: number }) | undefined {
    const now = this.#now()
    const all = [...this.#subjects].flatMap(([subject, fields]) =>
      [...fields.values()].flatMap((record) => {
        const until = record.isUndone ? this.#nextRepairAt(record) : record.repairedAt + HOLD_MS
        const isOpen = record.quickCount > FREE_REPAIRS && !record.undone.isAddition && until > now
        return isOpen ? { ...record.undone, subject, until, verdict: 'wait' as const } : []
      }),
    )
    return all.toSorted((left, right) => left.until - right.until)[0]
  }

  #verdictOn(record: FieldRecord, now: number): Verdict {
    if (record.count > FREE_REPAIRS && record.undone.isAddition) return 'settle'
    return now < this.#nextRepairAt(record) ? 'wait' : 'repair'
  }

  /** The wait counts from the last repair, so an edit that comes long after a fight is repaired at once. */
  #nextRepairAt({ quickCount, repairedAt }: FieldRecord): number {
    if (quickCount <= FREE_REPAIRS) return -Infinity
    return repairedAt + backoffDelay({ ...BACKOFF, max: this.#maxWait }, quickCount - FREE_REPAIRS, 0)
  }

  #forgetOld(now: number): void {
    // A parent with many children is judged once for each of them.
    if (now - this.#sweptAt < 1000) return
    this.#sweptAt = now
    for (const [subject, fields] of this.#subjects) {
      for (const [field, { isUndone, repairedAt }] of fields)
        if (!isUndone && now - repairedAt > SLOW_MS) fields.delete(field)
      if (fields.size === 0) this.#subjects.delete(subject)
    }
  }
}

function undoneAgain(last: FieldRecord | undefined, undone: Undone, now: number): FieldRecord {
  const { count = 0, quickCount = 0, repairedAt = -Infinity } = last ?? {}
  return {
    undone,
    repairedAt,
    isUndone: true,
    count: count + 1,
    quickCount: now - repairedAt <= QUICK_MS ? quickCount + 1 : 1,
  }
}
