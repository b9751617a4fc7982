// Lists the faults to try, from what the run without faults did. No I/O.

import { labelOf, type Stage } from './scenario.ts'

const AT_WRITES = ['kill-after-write', 'lose-reply', 'fail-write'] as const

export const FAULT_TYPES = [
  ...AT_WRITES,
  'kill-before-record',
  'late-watches',
  'late-object',
  'restart',
  'down',
  'down-across',
] as const

export interface Fault {
  readonly type: (typeof FAULT_TYPES)[number]
  /** The index of the stage in which the fault comes, or begins. */
  readonly stage: number
  /** Which of the stage's writes, or of its finished steps and calls, the fault meets. The first is 1. */
  readonly point?: number
}

/** How many writes the operator made in a stage, and how many steps and calls it finished. */
export interface Activity {
  readonly writes: number
  readonly works: number
}

export const caseOf = ({ type, stage, point }: Fault): string => [type, stage + 1, point].filter(Boolean).join(':')

/** These faults last through the next stage too, so nothing is judged in between. */
export const spansTwoStages = ({ type }: Fault): boolean => type === 'down-across' || type === 'late-object'

export function faultsFor(stages: readonly Stage[], activities: readonly Activity[]): Fault[] {
  const faults = stages.flatMap(({ manifest, action }, stage): Fault[] => {
    const { writes = 0, works = 0 } = activities[stage] ?? {}
    const next = stages[stage + 1]?.manifest
    const each = (type: Fault['type'], count: number): Fault[] =>
      Array.from({ length: count }, (_, index) => ({ type, stage, point: index + 1 }))
    const where = (type: Fault['type'], applies: unknown): Fault[] => (applies ? [{ type, stage }] : [])
    return [
      ...where('restart', next),
      ...each('kill-before-record', works),
      ...where('down', true),
      ...where('down-across', next && labelOf(next) === labelOf(manifest)),
      ...where('late-object', next && next.kind !== manifest.kind && action !== 'delete'),
      ...where('late-watches', writes > 0),
      ...AT_WRITES.flatMap((type) => each(type, writes)),
    ]
  })
  // The faults at writes are the most, and find the least, so they come last.
  return faults.toSorted((left, right) => Number(isAtWrite(left)) - Number(isAtWrite(right)))
}

export const isAtWrite = ({ type }: Fault): boolean => (AT_WRITES as readonly string[]).includes(type)

/** `stage` and `point` describe where the fault came. */
export function describeFault({ type }: Fault, stage: string, point = 'a write'): string {
  return {
    'kill-after-write': `The operator was killed in ${stage}, just after this write had landed: ${point}.`,
    'kill-before-record': `The operator was killed in ${stage}, when ${point} had done its work but that was not recorded yet.`,
    'lose-reply': `In ${stage}, this write landed but its reply was lost: ${point}.`,
    'fail-write': `In ${stage}, this write failed with 500: ${point}.`,
    'late-watches': `In ${stage}, the watches were held back from the operator's first write until it was idle.`,
    'late-object': `The operator's watch did not show ${stage} until the next stage had been handled.`,
    restart: `The operator was restarted after ${stage}.`,
    down: `The operator was down during ${stage}.`,
    'down-across': `The operator was down during ${stage} and the next one.`,
  }[type]
}
