import { ConfigError } from '../errors/base.ts'

type Labels = Readonly<Record<string, string>>

interface Requirement {
  readonly key: string
  readonly operator: string
  readonly values?: readonly string[]
}

/**
 * A label selector in one of three forms: a query string such as `'app=web'`, a map of labels that must all be equal,
 * or the `matchLabels` and `matchExpressions` form that Kubernetes objects use.
 */
export type LabelSelector =
  | string
  | Labels
  | { readonly matchLabels?: Labels; readonly matchExpressions?: readonly Requirement[] }

const TERM = /^\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=|<|>)\s*([\w.-]*)|\s(in|notin)\s*\(([^)]*)\))?\s*$/
const OPERATORS: Labels = { '=': 'In', '==': 'In', in: 'In', '!=': 'NotIn', notin: 'NotIn', '<': 'Lt', '>': 'Gt' }

/**
 * Whether the labels match the selector. An empty selector matches everything. Throws if the selector is malformed.
 *
 * @example
 * matchesLabels('tier in (web,db),!canary', { tier: 'web' }) // true
 */
export function matchesLabels(selector: LabelSelector | undefined, labels: Labels = {}): boolean {
  return requirementsOf(selector ?? '').every(({ key, operator, values = [] }) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined
    if (operator === 'In' || operator === 'NotIn')
      return (value !== undefined && values.includes(value)) === (operator === 'In')
    if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists')
    if (operator === 'Lt' || operator === 'Gt')
      return Math.sign(Number(value || NaN) - Number(values[0])) === (operator === 'Lt' ? -1 : 1)
    throw new ConfigError(`'${operator}' is no operator of a label selector. Use In, NotIn, Exists or DoesNotExist.`)
  })
}

function requirementsOf(selector: LabelSelector): Requirement[] {
  if (typeof selector === 'string') return selector.trim() === '' ? [] : selector.split(/,(?![^(]*\))/).map(parseTerm)
  const { matchLabels, matchExpressions, ...plain } = selector as Exclude<LabelSelector, string | Labels>
  const equal = Object.entries<string>({ ...plain, ...matchLabels }).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }))
  return [...equal, ...(matchExpressions ?? [])]
}

function parseTerm(term: string): Requirement {
  const [, not, key, sign, value = '', word, list = ''] = TERM.exec(term) ?? []
  const operator = OPERATORS[sign ?? word ?? '']
  if (!key || (not && operator))
    throw new ConfigError(`'${term}' is not a term of a label selector. Write it like 'app=web'.`)
  if (!operator) return { key, operator: not ? 'DoesNotExist' : 'Exists' }
  return { key, operator, values: sign ? [value] : list.split(',').map((item) => item.trim()) }
}
