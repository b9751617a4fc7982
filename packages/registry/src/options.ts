import {
  type Backoff,
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  type Duration,
  namedSelectorOf,
  parseWait,
  type ResourceRef,
} from '@keelson/contracts'
import type { FailureOptions } from './option-types.ts'

/** Options whose names have been checked, and whose values have not. */
export type Options = Readonly<Record<string, unknown>> & { readonly id: string }

/** A handler's failure options, with defaults filled in and durations in milliseconds. */
export interface FailurePolicy {
  readonly errors: NonNullable<FailureOptions['errors']>
  readonly maxAttempts: number
  readonly backoff: Backoff | number
  readonly timeout: number
  readonly giveUpAfter: number
}

export interface StepSettings {
  readonly id: string
  readonly formerly: readonly string[]
  /** Undefined if the step has no failure options, so that its failure counts as a failure of its handler. */
  readonly policy: FailurePolicy | undefined
  readonly storesResult: boolean
}

export const FAILURE_OPTIONS = ['errors', 'retries', 'backoff', 'timeout', 'giveUpAfter']
const MAX_FIELD_DEPTH = 32
const EVER_CHANGING = ['resourceVersion', 'generation', 'managedFields']

export function flagOf(options: Options, name: string, where: string, fallback = false): boolean {
  const { [name]: value = fallback } = options
  if (typeof value !== 'boolean') throw new ConfigError(`'${name}' of ${where} must be true or false.`)
  return value
}

/** Reads a duration that must be above 0, because 0 would make a busy loop. */
export function durationOf(options: Options, name: string, where: string): number | undefined {
  return options[name] === undefined ? undefined : aboveZero(options[name] as Duration, `'${name}' of ${where}`)
}

function aboveZero(value: Duration, what: string): number {
  const ms = parseWait(value, what)
  if (ms === 0) throw new ConfigError(`${what} is 0. Use a duration above 0.`)
  return ms
}

export function policyOf(options: Options, where: string, defaultErrors: FailurePolicy['errors']): FailurePolicy {
  const { errors = defaultErrors, retries, backoff = {}, timeout = '10m', giveUpAfter } = options as FailureOptions
  checkChoice(errors, ['temporary', 'permanent', 'ignored'], `'errors' of ${where}`)
  checkCount(retries, 1, `'retries' of ${where}, which counts the first attempt too,`)
  const duration = (value: Duration, option: string): number => aboveZero(value, `'${option}' of ${where}`)
  const doubling = (range: Exclude<typeof backoff, Duration>): Backoff => {
    checkOptions(range, ['initial', 'max'], `'backoff' of ${where}`)
    const max = range.max === undefined ? undefined : duration(range.max, 'backoff.max')
    const initial = duration(range.initial ?? Math.min(1000, max ?? Infinity), 'backoff.initial')
    if (max !== undefined && max < initial)
      throw new ConfigError(`'backoff' of ${where} has a max below its initial. Raise max.`)
    return { initial, max: max ?? Math.max(initial, 300_000) }
  }
  return {
    errors,
    maxAttempts: retries ?? Infinity,
    backoff: typeof backoff === 'object' ? doubling(backoff) : duration(backoff, 'backoff'),
    timeout: duration(timeout, 'timeout'),
    giveUpAfter: giveUpAfter === undefined ? Infinity : duration(giveUpAfter, 'giveUpAfter'),
  }
}

export function stepOptionsOf(idOrOptions: unknown): StepSettings {
  const options = (typeof idOrOptions === 'object' && idOrOptions ? idOrOptions : { id: idOrOptions }) as Options
  checkId(options.id, 'A step')
  const where = `the step '${options.id}'`
  checkOptions(options, ['id', 'formerly', 'result', ...FAILURE_OPTIONS], where)
  const hasOwn = FAILURE_OPTIONS.some((name) => options[name] !== undefined)
  const policy = hasOwn ? policyOf(options, where, 'temporary') : undefined
  // Without a timeout of its own, a step has the handler's.
  const timeout = options.timeout === undefined ? Infinity : (policy?.timeout ?? Infinity)
  return {
    id: options.id,
    formerly: formerIdsOf(options, where),
    policy: policy && { ...policy, timeout },
    storesResult: flagOf(options, 'result', where),
  }
}

/** Splits the option `field` into keys. The list is empty for a handler on the whole object. */
export function fieldOf(field: unknown, where: string): readonly string[] {
  if (field === undefined) return []
  const keys: unknown = typeof field === 'string' ? field.split('.') : field
  const isKey = (key: unknown): key is string =>
    typeof key === 'string' && key !== '' && (keys === field || !/[[\]*\s]/.test(key))
  if (!Array.isArray(keys) || keys.length === 0 || keys.length > MAX_FIELD_DEPTH || !keys.every(isKey)) {
    throw new ConfigError(
      `'field' of ${where} is ${JSON.stringify(field)}. Write it like 'spec.size', or as an array of keys. ` +
        `It cannot lead into an array, or be more than ${MAX_FIELD_DEPTH} keys long.`,
    )
  }
  if (keys[0] === 'metadata' && EVER_CHANGING.includes(keys[1] ?? '')) {
    throw new ConfigError(
      `'field' of ${where} is metadata.${keys[1]}, which the operator's own writes change. Watch 'spec'.`,
    )
  }
  return [...keys]
}

/** A former id may be anything that Kopf has written, such as `create_fn.<locals>.first`. */
export function formerIdsOf({ formerly = [] }: Options, where: string): string[] {
  const ids: unknown[] = [formerly].flat()
  if (ids.every((id): id is string => typeof id === 'string' && id !== '')) return ids
  throw new ConfigError(`'formerly' of ${where} needs an id such as 'create_fn', or a list of them.`)
}

/** Checks the id of a handler or of a step. */
export function checkId(id: unknown, where: string): asserts id is string {
  if (typeof id === 'string' && /^[\p{L}\p{N}][\p{L}\p{N}_./:@-]{0,127}$/u.test(id)) return
  throw new ConfigError(
    `${where} needs an id such as 'provision', not ${typeof id === 'string' ? JSON.stringify(id) : typeof id}. ` +
      'It may have up to 128 letters, digits and _ . / : @ -, and must start with a letter or digit.',
  )
}

export function conditionOf(options: Options, where: string): string | undefined {
  const { condition } = options
  if (
    condition !== undefined &&
    (typeof condition !== 'string' || !/^([a-z\d.-]+\/)?[A-Za-z\d]([\w.-]*[A-Za-z\d])?$/.test(condition))
  )
    throw new ConfigError(`'condition' of ${where} is ${JSON.stringify(condition)}. Use one word, such as 'Ready'.`)
  return condition
}

export function kindsOf({ kinds }: Options, where: string): readonly ResourceRef<unknown>[] | undefined {
  if (kinds !== undefined && !Array.isArray(kinds))
    throw new ConfigError(`'kinds' of ${where} must be a list, such as ['v1/configmaps'].`)
  kinds?.forEach(namedSelectorOf)
  return kinds
}
