import { inspect } from 'node:util'
import { ConfigError, KeelsonError, messageOf } from '@keelson/contracts'
import { isEqual, valueAt } from '@keelson/diff'
import { isJsonObject } from '@keelson/patch'
import type { Change, ObjectContext } from './contexts.ts'

/**
 * Matches a label, annotation or field that has any value, the empty string included.
 *
 * @example
 * operator.on.create(Site, { id: 'bill', labels: { customer: PRESENT } }, bill)
 */
export const PRESENT: unique symbol = Symbol.for('keelson.PRESENT')
/**
 * Matches one that is missing or null.
 *
 * @example
 * operator.on.update(Site, { id: 'open', field: 'spec.host', from: ABSENT }, open)
 */
export const ABSENT: unique symbol = Symbol.for('keelson.ABSENT')

type Predicate = (value: unknown, context: ObjectContext) => unknown
type Tags = readonly (readonly [key: string, criterion: unknown])[]

export interface FilterSet {
  readonly labels: Tags
  readonly annotations: Tags
  readonly value?: unknown
  readonly from?: unknown
  readonly to?: unknown
  readonly when?: (context: ObjectContext) => unknown
}

interface Filtered {
  readonly kind: string
  readonly id: string
  readonly field: readonly string[]
  readonly filters: FilterSet
}

const KEY = /^([a-z\d]([a-z\d.-]{0,251}[a-z\d])?\/)?[A-Za-z\d]([\w.-]{0,61}[A-Za-z\d])?$/
const LABEL_VALUE = /^([A-Za-z\d]([\w.-]{0,61}[A-Za-z\d])?)?$/

export function filtersOf(options: Readonly<Record<string, unknown>>, where: string): FilterSet {
  const { field, value, from, to, when } = options
  for (const [name, criterion] of Object.entries({ value, from, to })) {
    if (criterion === null) throw new ConfigError(`'${name}' of ${where} is null. Use ABSENT for a missing value.`)
    if (criterion !== undefined && field === undefined)
      throw new ConfigError(`'${name}' of ${where} has no field to look at. Add 'field', or use 'when'.`)
  }
  if (value !== undefined && (from !== undefined || to !== undefined))
    throw new ConfigError(`'value' of ${where} matches either side of a change. Use it, or 'from' and 'to'.`)
  if (when !== undefined && typeof when !== 'function') throw new ConfigError(`'when' of ${where} must be a function.`)
  const [labels, annotations] = [tagsOf(options, 'labels', where), tagsOf(options, 'annotations', where)]
  return { labels, annotations, value, from, to, when: when as FilterSet['when'] }
}

function tagsOf(options: Readonly<Record<string, unknown>>, name: 'labels' | 'annotations', where: string): Tags {
  const { [name]: tags = {} } = options
  if (!isJsonObject(tags) || tags instanceof Map)
    throw new ConfigError(`'${name}' of ${where} must be an object, such as { app: 'web', tier: PRESENT }.`)
  return Object.entries<unknown>(tags).map(([key, criterion]) => {
    if (!KEY.test(name === 'labels' ? key : key.toLowerCase()))
      throw new ConfigError(`'${name}' of ${where} has the key ${inspect(key)}, which Kubernetes does not allow.`)
    const isText = typeof criterion === 'string' && (name === 'annotations' || LABEL_VALUE.test(criterion))
    if (isText || criterion === PRESENT || criterion === ABSENT || typeof criterion === 'function')
      return [key, criterion]
    throw new ConfigError(
      `'${name}' of ${where} has ${inspect(criterion)} for '${key}'. Use a valid value, PRESENT, ABSENT or a function.`,
    )
  })
}

export function watchesChanges({ kind }: Pick<Filtered, 'kind'>): boolean {
  return kind === 'update' || kind === 'field'
}

/** Whether the object is the handler's business. What asks about a change cannot rule an object out. */
export function matchesObject(handler: Filtered, context: ObjectContext): boolean {
  const { field, filters } = handler
  const { when } = filters
  if (!hasTags(handler, 'labels', context) || !hasTags(handler, 'annotations', context)) return false
  if (watchesChanges(handler)) return !when || holdsOrAsksForChange(handler, when, context)
  if (field.length > 0 && !holds(handler, filters.value ?? PRESENT, valueAt(context.body, field), context)) return false
  return !when || ask(handler, () => when(context))
}

function hasTags(handler: Filtered, which: 'labels' | 'annotations', context: ObjectContext): boolean {
  for (const [key, criterion] of handler.filters[which])
    if (!holds(handler, criterion, valueAt(context[which], [key]), context)) return false
  return true
}

export function filtersChanges({ filters: { value, from, to, when } }: Filtered): boolean {
  return (value ?? from ?? to ?? when) !== undefined
}

/** For an object that matches. `before` is for comparing with a value, as reading the context's can throw. */
export function matchesChange(
  handler: Filtered,
  context: ObjectContext & Change<unknown, unknown>,
  before: unknown,
): boolean {
  const { value, from, to, when } = handler.filters
  const allowsNew = (criterion: unknown): boolean =>
    criterion === undefined || holds(handler, criterion, context.after, context)
  const allowsOld = (criterion: unknown): boolean =>
    typeof criterion === 'function'
      ? ask(handler, () => (criterion as Predicate)(context.before, context))
      : criterion === undefined || holds(handler, criterion, before, context)
  if (!allowsNew(to) || !allowsOld(from) || !(allowsNew(value) || allowsOld(value))) return false
  return !when || ask(handler, () => when(context))
}

function holds(handler: Filtered, criterion: unknown, value: unknown, context: ObjectContext): boolean {
  if (criterion === PRESENT || criterion === ABSENT) return (value === undefined) === (criterion === ABSENT)
  if (typeof criterion !== 'function') return isEqual(criterion, value)
  return ask(handler, () => (criterion as Predicate)(value, context))
}

function holdsOrAsksForChange(
  handler: Filtered,
  when: NonNullable<FilterSet['when']>,
  context: ObjectContext,
): boolean {
  let hasAsked = false
  const member = {
    get(): never {
      hasAsked = true
      throw new KeelsonError('There is no change yet.')
    },
  }
  const probe = Object.defineProperties({ ...context }, { before: member, after: member, diff: member })
  try {
    return ask(handler, () => when(probe)) || hasAsked
  } catch (error) {
    if (hasAsked) return true
    throw error
  }
}

function ask(handler: Filtered, predicate: () => unknown): boolean {
  return Boolean(callOption(handler, 'A filter', predicate))
}

/** Calls a function that was given as an option. A promise would always count as true, so it is an error. */
export function callOption<Result>(
  { kind, id }: Pick<Filtered, 'kind' | 'id'>,
  what: string,
  call: () => Result,
): Result {
  try {
    const result = call()
    if (!(result instanceof Promise)) return result
    result.catch(() => {})
    throw new TypeError('it returns a promise, and must be synchronous')
  } catch (cause) {
    throw new KeelsonError(`${what} of the ${kind} handler '${id}' failed: ${messageOf(cause)}`, { cause })
  }
}

/** A label selector that lets through every object that any of the handlers could match. Undefined for all objects. */
export function sharedLabelSelector(handlers: readonly Filtered[]): string | undefined {
  const terms = (handlers[0]?.filters.labels ?? []).flatMap(([key]) => {
    const criteria = handlers.map(({ filters }) => filters.labels.find(([other]) => other === key)?.[1])
    if (criteria.every((criterion) => criterion === ABSENT)) return `!${key}`
    if (!criteria.every((criterion) => typeof criterion === 'string' || criterion === PRESENT)) return []
    const values = [...new Set(criteria)].filter((criterion) => typeof criterion === 'string')
    if (criteria.includes(PRESENT)) return key
    if (values.length === 1) return `${key}=${values[0]}`
    return values.includes('') ? key : `${key} in (${values.join(',')})`
  })
  return terms.join(',') || undefined
}
