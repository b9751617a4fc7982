import { inspect } from 'node:util'
import { ConfigError, KeelsonError } from '@keelson/contracts'
import { isEqual, valueAt } from '@keelson/diff'
import { isJsonObject } from '@keelson/patch'
import { callOption } from './call-option.ts'
import type { Change, ObjectContext } from './contexts.ts'
import type { KindTraits } from './handler-kinds.ts'

/**
 * Matches a label, annotation or field that has any value, the empty string included.
 *
 * @example
 * operator.on.create(Site, { id: 'bill', labels: { customer: PRESENT } }, bill)
 */
export const PRESENT: unique symbol = Symbol.for('keelson.PRESENT')
/**
 * Matches a label, annotation or field that is missing or null.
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
  /** Admission handlers have filters too, but no traits. */
  readonly traits?: KindTraits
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

/** Whether the handler compares the object with the value that it last saw, as update and field handlers do. */
export function watchesChanges({ traits }: Pick<Filtered, 'kind' | 'traits'>): boolean {
  return traits?.before === 'baseline'
}

/**
 * Whether the object passes the handler's filters. A filter that reads `before`, `after` or `diff` counts as passed
 * here, and is evaluated later by `matchesChange`.
 */
export function matchesObject(handler: Filtered, context: ObjectContext): boolean {
  const { field, filters } = handler
  const { when } = filters
  if (!hasTags(handler, 'labels', context) || !hasTags(handler, 'annotations', context)) return false
  if (watchesChanges(handler)) return !when || passesOrReadsChange(handler, when, context)
  if (
    field.length > 0 &&
    !matchesCriterion(handler, filters.value ?? PRESENT, valueAt(context.body, field), withReason(handler, context))
  )
    return false
  return !when || callFilter(handler, () => when(withReason(handler, context)))
}

/** The reason of a field handler's call is known only with the change. That of any other change handler is its kind. */
function withReason({ kind, traits }: Filtered, context: ObjectContext): ObjectContext {
  return traits?.family === 'change' ? Object.assign({ reason: kind }, context) : context
}

function hasTags(handler: Filtered, which: 'labels' | 'annotations', context: ObjectContext): boolean {
  for (const [key, criterion] of handler.filters[which])
    if (!matchesCriterion(handler, criterion, valueAt(context[which], [key]), context)) return false
  return true
}

/** Whether any filter of the handler could reject a change to an object that matches. */
export function filtersChanges({ filters: { value, from, to, when } }: Filtered): boolean {
  return (value ?? from ?? to ?? when) !== undefined
}

/**
 * Whether a change to a matching object passes `value`, `from`, `to` and `when`. The old value is passed separately,
 * because reading `context.before` throws if that value was stored only as a digest.
 */
export function matchesChange(
  handler: Filtered,
  context: ObjectContext & Change<unknown, unknown>,
  before: unknown,
): boolean {
  const { value, from, to, when } = handler.filters
  const allowsNew = (criterion: unknown): boolean =>
    criterion === undefined || matchesCriterion(handler, criterion, context.after, context)
  const allowsOld = (criterion: unknown): boolean =>
    typeof criterion === 'function'
      ? callFilter(handler, () => (criterion as Predicate)(context.before, context))
      : criterion === undefined || matchesCriterion(handler, criterion, before, context)
  if (!allowsNew(to) || !allowsOld(from) || !(allowsNew(value) || allowsOld(value))) return false
  return !when || callFilter(handler, () => when(context))
}

function matchesCriterion(handler: Filtered, criterion: unknown, value: unknown, context: ObjectContext): boolean {
  if (criterion === PRESENT || criterion === ABSENT) return (value === undefined) === (criterion === ABSENT)
  if (typeof criterion !== 'function') return isEqual(criterion, value)
  return callFilter(handler, () => (criterion as Predicate)(value, context))
}

function passesOrReadsChange(handler: Filtered, when: NonNullable<FilterSet['when']>, context: ObjectContext): boolean {
  let hasReadChange = false
  const member = {
    get(): never {
      hasReadChange = true
      throw new KeelsonError('There is no change yet.')
    },
  }
  const probe = Object.defineProperties({ ...context }, { before: member, after: member, diff: member, reason: member })
  try {
    return callFilter(handler, () => when(probe)) || hasReadChange
  } catch (error) {
    if (hasReadChange) return true
    throw error
  }
}

function callFilter(handler: Filtered, predicate: () => unknown): boolean {
  return Boolean(callOption(handler, 'A filter', predicate))
}

/**
 * Returns a label selector that selects every object that any of the handlers could match, or undefined if all objects
 * must be watched.
 */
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
