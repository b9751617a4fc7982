import { formatDuration, stringifyJson } from '@keelson/contracts'
import type { Condition } from '@keelson/patch'
import { paint, safe } from '../output.ts'
import type { HandlerReport, OperatorReport } from './report.ts'

export interface Explanation {
  readonly object: string
  readonly deletedAt: string | undefined
  readonly finalizers: readonly string[]
  readonly conditions: readonly Partial<Condition>[]
  readonly operators: readonly (OperatorReport & { readonly children: readonly string[] })[]
}

const MAX_VALUE_LENGTH = 200

function valueOf(value: unknown): string {
  const text = value === undefined ? 'nothing' : stringifyJson(value)
  return safe(text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text)
}

function attemptLines(
  head: string,
  { state, attempts, lastError, nextRetry }: Omit<HandlerReport, 'kind'>,
  now: number,
): string[] {
  const wait = Date.parse(nextRetry ?? '') - now
  return [
    `${safe(head)}: ${state.startsWith('fail') ? paint('red', state) : state}${attempts ? `, after ${attempts} attempt${attempts > 1 ? 's' : ''}` : ''}`,
    lastError === undefined ? [] : `  last error: ${safe(lastError)}`,
    nextRetry ? `  next retry: ${safe(nextRetry)} (${wait > 0 ? `in ${formatDuration(wait)}` : 'due'})` : [],
  ].flat()
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`)

function handlerLines(handler: HandlerReport, now: number): string[] {
  const { kind, id, diff = [], steps = [] } = handler
  return [
    ...attemptLines(`${kind} ${id}`, handler, now),
    ...diff.map(({ path, before, after }) => `  pending: ${safe(path)} from ${valueOf(before)} to ${valueOf(after)}`),
    ...indented(steps.flatMap((step) => attemptLines(`step ${step.id}`, step, now))),
  ]
}

export function textOf({ object, deletedAt, finalizers, conditions, operators }: Explanation, now: number): string {
  const lines = [
    paint('bold', safe(object)),
    deletedAt ? `Being deleted since ${deletedAt}` : [],
    `Finalizers: ${finalizers.join(', ') || 'none'}`,
    ...conditions.map(({ type, status, reason, message }) =>
      safe(`Condition ${type}: ${[status, reason, message].filter(Boolean).join(', ')}`),
    ),
    operators.length > 0
      ? []
      : '\nNo operator has stored any state here: none has seen it or matches it, or none has anything to remember.',
    ...operators.map(({ operator, cause, notes, handlers, children }) => [
      `\n${paint('bold', safe(operator))}`,
      ...indented([
        `Cause: ${cause}`,
        ...notes.map(safe),
        ...handlers.flatMap((handler) => handlerLines(handler, now)),
        ...children.map((child) => `child ${safe(child)}`),
      ]),
    ]),
  ]
  return `${lines.flat().join('\n')}\n`
}
