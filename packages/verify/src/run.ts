// Runs a scenario once, on an empty cluster, and stops at the first problem.

import { ApiError, KeelsonError, messageOf } from '@keelson/contracts'
import { isWrite } from './cluster/writes.ts'
import type { Activity, Fault } from './faults.ts'
import { Injection } from './inject.ts'
import { changeByRestart, type Outcome, plainProblemIn, type Problem } from './judge/judge.ts'
import { snapshotOf } from './judge/snapshot.ts'
import type { Notice } from './process/protocol.ts'
import { describeStage, type Stage } from './scenario.ts'
import { type Bench, Supervised, Unsettled } from './supervised.ts'
import type { VerifyHooks } from './types.ts'

/** An operator may leave things to a timer or a requeue. A problem counts only if it is still there this much later. */
const GRACE_MS = 10 * 60_000

export interface Plan {
  readonly stages: readonly Stage[]
  readonly fault?: Fault
  /** Lets the grace period pass after each stage, so that whatever depends on time differs from a run that does not. */
  readonly isSlow?: boolean
  /** Looks for further problems after a stage. `notices` are those of the whole run so far. */
  readonly judge?: (outcome: Outcome, index: number, notices: readonly Notice[]) => Problem | undefined
}

export interface Run {
  readonly outcomes: readonly Outcome[]
  readonly activities: readonly Activity[]
  readonly notices: readonly Notice[]
  readonly hit: Injection['hit']
  /** The problem that has ended the run, with the index of its stage and the handlers that were called in that. */
  readonly ending?: { readonly problem: Problem; readonly stage: number; readonly called: readonly string[] }
}

/** The API server has refused a document of the scenario. */
export class Refused extends KeelsonError {}

export async function runScenario(
  bench: Bench,
  hooks: VerifyHooks,
  { stages, fault, isSlow, judge }: Plan,
): Promise<Run> {
  const { sandbox } = bench
  const { requests } = sandbox.proxy
  await sandbox.empty()
  await calling('reset', hooks.reset)
  const [outcomes, activities, notices]: [Outcome[], Activity[], Notice[]] = [[], [], []]
  await using operator: Supervised = new Supervised(bench, (notice) => (notices.push(notice), injection?.hear(notice)))
  using injection = fault && new Injection(fault, sandbox, operator)

  async function look(after = 0): Promise<Outcome> {
    if (after > 0) await operator.settle().then(() => operator.advance(after))
    const { objects, unfinished } = await operator.settle()
    const outside = await calling('observe', hooks.observe)
    return {
      objects,
      unfinished,
      snapshot: snapshotOf(objects, outside),
      broken: await brokenIn(hooks, { client: sandbox.client, outside }),
    }
  }

  async function play(stage: Stage, index: number): Promise<Problem | undefined> {
    if (index === 0) await operator.settle()
    await injection?.before(index, stage)
    await (stage.action === 'delete' ? sandbox.delete(stage.manifest) : sandbox.apply(stage.manifest)).catch(
      (error: unknown) => {
        const message = `The API server refuses ${describeStage(stage, index)}: ${messageOf(error)}`
        throw fault && error instanceof ApiError
          ? new Unsettled({ problem: 'different', message })
          : new Refused(message)
      },
    )
    if ((await injection?.after(index)) === false) return undefined
    const problemIn = (outcome: Outcome): Problem | undefined =>
      plainProblemIn(outcome, stage) ?? judge?.(outcome, index, notices)
    let outcome = await look(isSlow ? GRACE_MS : 0)
    if (problemIn(outcome)) outcome = await look(GRACE_MS)
    outcomes[index] = outcome
    if (problemIn(outcome) ?? !(fault?.type === 'restart' && fault.stage === index)) return problemIn(outcome)
    await operator.stop()
    const restarted = await look()
    return changeByRestart(outcome, restarted, stages) ?? (problemIn(restarted) && problemIn(await look(GRACE_MS)))
  }

  for (const [index, stage] of stages.entries()) {
    const [firstRequest, firstNotice] = [requests.length, notices.length]
    const problem = await play(stage, index).catch((error: unknown) =>
      error instanceof Unsettled ? error.problem : Promise.reject(error as Error),
    )
    const heard = notices.slice(firstNotice)
    activities.push({
      writes: requests.slice(firstRequest).filter(isWrite).length,
      works: heard.filter(({ type }) => type === 'worked').length,
    })
    const called = [...new Set(heard.map(({ handler }) => handler))]
    if (problem)
      return { outcomes, activities, notices, hit: injection?.hit, ending: { problem, stage: index, called } }
  }
  return { outcomes, activities, notices, hit: injection?.hit }
}

async function calling(name: string, hook: (() => unknown) | undefined): Promise<unknown> {
  try {
    return await hook?.()
  } catch (cause) {
    throw new KeelsonError(`The hook '${name}' has failed: ${messageOf(cause)}`, { cause })
  }
}

async function brokenIn(
  { invariants = {} }: VerifyHooks,
  world: Parameters<NonNullable<VerifyHooks['invariants']>[string]>[0],
): Promise<string[]> {
  const broken: string[] = []
  for (const [name, holds] of Object.entries(invariants)) {
    try {
      if ((await holds(world)) === false) broken.push(`'${name}' does not hold.`)
    } catch (error) {
      broken.push(`'${name}' does not hold: ${messageOf(error)}`)
    }
  }
  return broken
}
