import { formatDuration, stringifyJson } from '@keelson/contracts'
import type { Condition } from '@keelson/patch'
import { colorize, sanitize } from '../output.ts'
import type { HandlerReport, OperatorReport } from './report.ts'
import type { Happening } from './timeline.ts'

export interface Explanation {
  readonly object: string
  /** The objects in its owner references, each in the form that `keelson explain` takes. */
  readonly owners: readonly string[]
  readonly deletedAt: string | undefined
  readonly finalizers: readonly string[]
  readonly conditions: readonly Partial<Condition>[]
  readonly timeline: readonly Happening[]
  readonly operators: readonly (OperatorReport & {
    readonly children: readonly string[]
    /** How deep each child stands in the tree of dependencies. */
    readonly childDepths: readonly number[]
  })[]
}

const MAX_VALUE_LENGTH = 200

function valueOf(value: unknown): string {
  const text = value === undefined ? 'nothing' : stringifyJson(value)
  return sanitize(text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text)
}

function attemptLines(
  head: string,
  { state, attempts, lastError, nextRetry }: Omit<HandlerReport, 'kind'>,
  now: number,
): string[] {
  const wait = Date.parse(nextRetry ?? '') - now
  const afterAttempts = attempts ? `, after ${attempts} attempt${attempts > 1 ? 's' : ''}` : ''
  return [
    `${sanitize(head)}: ${state.startsWith('fail') ? colorize('red', state) : state}${afterAttempts}`,
    lastError === undefined ? [] : `  last error: ${sanitize(lastError)}`,
    nextRetry ? `  next retry: ${sanitize(nextRetry)} (${wait > 0 ? `in ${formatDuration(wait)}` : 'due'})` : [],
  ].flat()
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`)

function handlerLines(handler: HandlerReport, now: number): string[] {
  const { kind, id, diff = [], steps = [], waits = [], endedWaits = [], nextRun } = handler
  const untilNext = Date.parse(nextRun ?? '') - now
  return [
    ...attemptLines(`${kind} ${id}`, handler, now),
    ...waits.map((wait) => `  waits for ${sanitize(wait)}`),
    ...(nextRun
      ? [
          `  next run: ${sanitize(nextRun)}${untilNext > 0 ? ` (in ${formatDuration(untilNext)})` : untilNext <= 0 ? ' (due)' : ''}`,
        ]
      : []),
    ...diff.map(
      ({ path, before, after }) => `  pending: ${sanitize(path)} from ${valueOf(before)} to ${valueOf(after)}`,
    ),
    ...indented(steps.flatMap((step) => attemptLines(`step ${step.id}`, step, now))),
    ...endedWaits.map((wait) => `  wait ${sanitize(wait.id)}: ${wait.state}`),
  ]
}

export function textOf(
  { object, owners, deletedAt, finalizers, conditions, operators, timeline }: Explanation,
  now: number,
): string {
  const [holder] = finalizers.flatMap((name) => /^(.+)\/finalizer$/.exec(name)?.[1] ?? [])
  const lines = [
    colorize('bold', sanitize(object)),
    ...owners.map((owner) => sanitize(`Owned by ${owner}`)),
    deletedAt ? `Being deleted since ${deletedAt}` : [],
    `Finalizers: ${finalizers.join(', ') || 'none'}`,
    ...conditions.map(({ type, status, reason, message }) =>
      sanitize(`Condition ${type}: ${[status, reason, message].filter(Boolean).join(', ')}`),
    ),
    operators.length > 0
      ? []
      : holder || conditions.length > 0
        ? `\n${holder ? `${sanitize(holder)} holds the object` : 'The object has been handled'}, and no failure or unfinished work is stored on it.`
        : '\nNo operator has stored any state here: none has seen it or matches it, or none has anything to remember.',
    ...operators.map(({ operator, cause, notes, handlers, children, childDepths }) => [
      `\n${colorize('bold', sanitize(operator))}`,
      ...indented([
        `Cause: ${cause}`,
        ...notes.map(sanitize),
        ...handlers.flatMap((handler) => handlerLines(handler, now)),
        ...children.map((child, index) => `${'  '.repeat(childDepths[index] ?? 0)}child ${sanitize(child)}`),
      ]),
    ]),
    timeline.length > 0 ? `\n${colorize('bold', 'Events')}` : [],
    ...timeline.map(({ time, type, reason, message, count }) =>
      sanitize(`  ${time} ${type} ${reason}: ${message}${count > 1 ? ` (${count} times)` : ''}`),
    ),
  ]
  return `${lines.flat().join('\n')}\n`
}
