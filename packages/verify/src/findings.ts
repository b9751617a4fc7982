// Turns the runs that have ended in a problem into findings. No I/O.

import { isEqual } from '@keelson/diff'
import { caseOf, describeFault, type Fault } from './faults.ts'
import { remedyFor } from './judge/remedies.ts'
import type { Run } from './run.ts'
import { describeStage, type Stage } from './scenario.ts'
import type { Finding } from './types.ts'

export function findingOf({ ending, hit }: Run, stages: readonly Stage[], fault?: Fault): Finding | undefined {
  if (!ending) return undefined
  const { problem, message, diff = [], handlers = [] } = ending.problem
  const stageAt = (index: number): string => describeStage(stages[index] as Stage, index)
  const suspects = [handlers, hit?.handler && fault?.stage === ending.stage ? [hit.handler] : [], ending.called]
  return {
    problem,
    message,
    handlers: suspects.find((some) => some.length > 0) ?? [],
    fault: fault && hit ? describeFault(fault, stageAt(fault.stage), hit.point) : 'There was no fault.',
    stage: stageAt(ending.stage),
    diff,
    remedy: remedyFor(problem, hit && fault),
    case: fault ? caseOf(fault) : 'no-fault',
    alsoIn: [],
  }
}

/** One bug usually shows in many cases. The first of them stands for the others. */
export function merged(findings: readonly Finding[]): Finding[] {
  const likeness = ({ problem, handlers, diff, message, object }: Finding): unknown => [
    problem,
    diff[0] ? diff[0].path.slice(0, diff[0].path[0] === 'outside' ? 2 : 1) : handlers,
    object && message.replaceAll(/"[^"]*"|\S*\/\S+|\bn{9,}\S*|-?\d+/g, ''),
  ]
  const groups: [Finding, ...Finding[]][] = []
  for (const finding of findings) {
    const group = groups.find(([first]) => isEqual(likeness(first), likeness(finding)))
    if (group) group.push(finding)
    else groups.push([finding])
  }
  const sizeOf = ({ object }: Finding): number => JSON.stringify(object ?? '').length
  return groups.map((group) => {
    const [first = group[0], ...others] = group.toSorted((left, right) => sizeOf(left) - sizeOf(right))
    return { ...first, alsoIn: others.map((other) => other.case) }
  })
}
