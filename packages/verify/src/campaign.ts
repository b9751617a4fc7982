import { ConfigError } from '@keelson/contracts'
import { type Fault, faultsFor } from './faults.ts'
import { findingOf } from './findings.ts'
import { differenceIn, type Outcome, type Problem, problemOf } from './judge/judge.ts'
import { maskedIn } from './judge/pattern.ts'
import type { Notice } from './process/protocol.ts'
import { type Plan, Refused, type Run, runScenario } from './run.ts'
import { type Given, type Stage, stagesOf } from './scenario.ts'
import type { Bench } from './supervised.ts'
import type { Finding, VerifyHooks } from './types.ts'

/** Two runs without faults may agree by chance. So a difference is reported only once this many have been made. */
const MOST_REFERENCES = 5

/** Owns the runs without faults, and judges the other runs by them. */
export class Campaign {
  readonly #bench: Bench
  readonly #hooks: VerifyHooks
  readonly #stages: readonly Stage[]
  readonly #references: Run[] = []
  readonly #called = new Set<string>()

  constructor(bench: Bench, hooks: VerifyHooks, stages: readonly Stage[]) {
    this.#bench = bench
    this.#hooks = hooks
    this.#stages = stages
  }

  get faults(): Fault[] {
    return faultsFor(this.#stages, this.#references[0]?.activities ?? [])
  }

  get uncalled(): string[] {
    return this.#bench.operator.handlers.filter((handler) => !this.#called.has(handler))
  }

  get masked(): string[] {
    const paths = this.#stages.flatMap((_, index) => maskedIn(this.#outcomesAt(index).map(({ snapshot }) => snapshot)))
    return [...new Set(paths.map((path) => path.join(' ')))]
  }

  /** Runs the scenario twice without faults. A finding here leaves nothing to compare other runs with. */
  async record(): Promise<Finding | undefined> {
    const finding = (await this.#addReference()) ?? (await this.#addReference())
    if (finding ?? this.uncalled.length < this.#bench.operator.handlers.length) return finding
    const invalid = this.#references[0]?.outcomes.flatMap(({ unfinished }) => unfinished)[0]
    const why = invalid
      ? `On ${invalid.object}: ${invalid.message}`
      : "Check its kinds, and the handlers' namespaces and filters."
    throw new ConfigError(`The scenario has called no handler, so there is nothing to verify. ${why}`)
  }

  /** Returns 'unreached' if the fault's point did not come up in this run. */
  async inject(fault: Fault): Promise<Finding | 'unreached' | undefined> {
    const merged = fault.type === 'down-across' ? this.#stages[fault.stage + 1] : undefined
    const judge: Plan['judge'] = (outcome, index) => differenceIn(outcome, this.#outcomesAt(index), merged)
    const attempt = (): Promise<Run> => runScenario(this.#bench, this.#hooks, { stages: this.#stages, fault, judge })
    let run = await attempt()
    if (run.ending?.problem.diff && this.#references.length < MOST_REFERENCES) {
      while (this.#references.length < MOST_REFERENCES) {
        const finding = await this.#addReference()
        if (finding) return finding
      }
      run = await attempt()
    }
    for (const { handler } of run.notices) this.#called.add(handler)
    return findingOf(run, this.#stages, fault) ?? (run.hit ? undefined : 'unreached')
  }

  /** Creates, edits and deletes a random object, beside the scenario's objects of other kinds. */
  async fuzz(objects: readonly Given[], name: string): Promise<Finding | undefined> {
    const fixtures = this.#stages.flatMap(({ action, manifest }) =>
      action === 'create' && manifest.kind !== objects[0]?.kind ? manifest : [],
    )
    const stages = stagesOf([...fixtures, ...objects])
    // An edit may be refused although the same object could be created, as when a field is immutable.
    const run = await runScenario(this.#bench, this.#hooks, { stages, judge: accidentIn }).catch((error: unknown) => {
      if (error instanceof Refused) return undefined
      throw error
    })
    const finding = run && findingOf(run, stages)
    const last = stages.slice(0, (run?.ending?.stage ?? 0) + 1).findLast(({ action }) => action !== 'delete')
    return finding && { ...finding, case: name, object: last?.manifest }
  }

  async #addReference(): Promise<Finding | undefined> {
    const stages = this.#stages
    const lastApplied = stages.findLastIndex(({ action }) => action !== 'delete')
    const run = await runScenario(this.#bench, this.#hooks, {
      stages,
      isSlow: this.#references.length === 1,
      judge: (outcome, index, notices) => (index === lastApplied ? neverSucceedsIn(outcome, notices) : undefined),
    })
    for (const { handler } of run.notices) this.#called.add(handler)
    if (!run.ending) this.#references.push(run)
    return findingOf(run, stages)
  }

  #outcomesAt(index: number): Outcome[] {
    return this.#references.flatMap(({ outcomes }) => outcomes[index] ?? [])
  }
}

const throwsOf = (notices: readonly Notice[], handler: string | undefined): Extract<Notice, { type: 'threw' }>[] =>
  notices.filter((notice) => notice.type === 'threw').filter((notice) => notice.handler === handler)

/** A PermanentError is a legitimate refusal, and so is a spec that the operator's own schema rejects. */
function neverSucceedsIn({ unfinished }: Outcome, notices: readonly Notice[]): Problem | undefined {
  const stuck = unfinished.find(
    ({ state, handler }) =>
      state !== 'invalid' && !(state === 'failed' && throwsOf(notices, handler).at(-1)?.isDeliberate),
  )
  return stuck && problemOf('never succeeds', stuck)
}

function accidentIn({ unfinished }: Outcome, _index: number, notices: readonly Notice[]): Problem | undefined {
  for (const failing of unfinished.filter(({ state }) => state === 'retrying' || state === 'failed')) {
    const throws = throwsOf(notices, failing.handler)
    const accident = throws.findLast(({ isDeliberate }) => !isDeliberate)
    if (accident) return problemOf('accidental error', { ...failing, message: accident.message })
    if (throws.length === 0)
      return problemOf(failing.handler?.startsWith('generate ') ? 'refused child' : 'accidental error', failing)
  }
  return undefined
}
