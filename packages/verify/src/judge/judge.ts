// Decides what is wrong after a stage. No I/O.

import { diff, isEqual } from '@keelson/diff'
import type { JsonObject, KubeObject } from '@keelson/patch'
import type { Unfinished } from '@keelson/runner'
import { labelOf, nameOf, type Stage } from '../scenario.ts'
import type { Finding } from '../types.ts'
import { type Mismatch, mismatchesOf } from './pattern.ts'
import { contentOf } from './snapshot.ts'

export type Problem = Pick<Finding, 'problem' | 'message'> & Partial<Pick<Finding, 'diff' | 'handlers'>>

/** How things stand once the operator has settled. */
export interface Outcome {
  readonly objects: readonly KubeObject[]
  readonly snapshot: JsonObject
  readonly unfinished: readonly Unfinished[]
  /** A message for each of the author's invariants that does not hold. */
  readonly broken: readonly string[]
}

export const problemOf = (problem: Problem['problem'], { object, handler, message }: Unfinished): Problem => ({
  problem,
  message: `On ${object}: ${message}`,
  handlers: handler ? [handler] : [],
})

/** Finds what is wrong in any run, with or without faults. */
export function plainProblemIn(
  { objects, unfinished, broken }: Outcome,
  { action, manifest }: Stage,
): Problem | undefined {
  const left = action === 'delete' ? objects.find((object) => labelOf(object) === labelOf(manifest)) : undefined
  if (!left) return broken.length > 0 ? { problem: 'broken invariant', message: broken.join(' ') } : undefined
  const cause = unfinished.find(({ uid }) => uid === left.metadata.uid)
  const message = `${labelOf(left)} is still held by ${left.metadata.finalizers?.join(', ')}. ${cause?.message ?? ''}`
  return { problem: 'stuck finalizer', message: message.trim(), handlers: cause?.handler ? [cause.handler] : [] }
}

/**
 * `merged` is the second of two stages that the operator has seen as one. Its object's status may rightly tell that history.
 * If it is a deletion, the edit before it was rightly never carried out, so only what is left over counts.
 */
function counts({ path, problem }: Mismatch, merged: Stage | undefined): boolean {
  if (merged?.action === 'delete')
    return (problem === 'extra' || problem === 'duplicated') && (path[0] === 'outside' || path.length <= 2)
  return !merged || !isEqual(path.slice(0, 3), [merged.manifest.kind, nameOf(merged.manifest), 'status'])
}

/** Compares an outcome with those of the same stage without faults. */
export function differenceIn(
  outcome: Outcome,
  references: readonly Outcome[],
  merged: Stage | undefined,
): Problem | undefined {
  const isSame = (one: Unfinished, other: Unfinished): boolean =>
    one.object === other.object && one.handler === other.handler
  const behind = outcome.unfinished.find(
    (one) => !references.some(({ unfinished }) => unfinished.some((other) => isSame(one, other))),
  )
  if (behind) return problemOf('never succeeds', behind)
  const mismatches = mismatchesOf(
    references.map(({ snapshot }) => snapshot),
    outcome.snapshot,
  ).filter((mismatch) => counts(mismatch, merged))
  const [first] = mismatches.toSorted((left, right) => left.path.length - right.path.length)
  if (!first) return undefined
  const [kind, name] = first.path
  const isWhole = kind === 'outside' || first.path.length <= 2
  const problem = isWhole ? first.problem : 'different'
  const subject =
    kind === 'outside' ? 'Something in the outside system' : name === undefined ? `A ${kind}` : `${kind} ${name}`
  return {
    problem,
    message: `${subject} is ${problem}, compared with the run without faults.`,
    diff: mismatches.map(({ problem: _problem, ...rest }) => rest),
  }
}

/** Compares the children before and after a restart. Nothing is masked here: a password that changes is the very bug. */
export function changeByRestart(before: Outcome, after: Outcome, stages: readonly Stage[]): Problem | undefined {
  const given = new Set(stages.map(({ manifest }) => labelOf(manifest)))
  const childrenIn = ({ objects }: Outcome): unknown =>
    JSON.parse(
      JSON.stringify(
        Object.fromEntries(
          objects
            .filter((one) => !given.has(labelOf(one)))
            .map((one) => [labelOf(one), { uid: one.metadata.uid, ...contentOf(one) }]),
        ),
      ),
    )
  const changes = diff(childrenIn(before), childrenIn(after)).map(({ path, before: expected, after: actual }) => ({
    path: [...String(path[0]).split(' '), ...path.slice(1)],
    expected,
    actual,
  }))
  const [first] = changes
  return (
    first && {
      problem: 'changed by a restart',
      message: `A restart has changed ${first.path.slice(0, 2).join(' ')}.`,
      diff: changes,
    }
  )
}
