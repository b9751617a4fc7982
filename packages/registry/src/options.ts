import {
  type Backoff,
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  type Duration,
  parseDuration,
} from '@keelson/contracts'

export interface HandlerOptions {
  /** Names the handler's progress on each object, so keep it across releases. */
  readonly id: string
  /** What an ordinary error counts as. `ignored` logs it and goes on as after a success. Default: `temporary`. */
  readonly errors?: 'temporary' | 'permanent' | 'ignored'
  /** Fails for good after this many attempts, the first included. Default: no limit. */
  readonly retries?: number
  /** A fixed wait, or one that doubles. Default: `{ initial: '1s', max: '5m' }`. */
  readonly backoff?: Duration | { readonly initial?: Duration; readonly max?: Duration }
  /** For one attempt. Default: 10 minutes. */
  readonly timeout?: Duration
  /** Fails for good when no attempt could start within this long of the first. Default: no limit. */
  readonly giveUpAfter?: Duration
}

export interface UpdateOptions<Field> extends HandlerOptions {
  /** Runs the handler only when this field changes, and narrows `before`, `after` and `diff` to it. */
  readonly field?: Field
}

/** A handler's failure options, with defaults filled in and durations in milliseconds. */
export interface FailurePolicy {
  readonly errors: NonNullable<HandlerOptions['errors']>
  readonly maxAttempts: number
  readonly backoff: Backoff | number
  readonly timeout: number
  readonly giveUpAfter: number
}

export const HANDLER_OPTIONS = ['id', 'errors', 'retries', 'backoff', 'timeout', 'giveUpAfter']
const MAX_FIELD_DEPTH = 32
const EVER_CHANGING = ['resourceVersion', 'generation', 'managedFields']

export function policyOf(options: HandlerOptions, where: string): FailurePolicy {
  const { errors = 'temporary', retries, backoff = {}, timeout = '10m', giveUpAfter } = options
  checkChoice(errors, ['temporary', 'permanent', 'ignored'], `'errors' of ${where}`)
  checkCount(retries, 1, `'retries' of ${where}, which counts the first attempt too,`)
  const duration = (value: Duration, option: string): number => {
    const ms = parseDuration(value, `'${option}' of ${where}`)
    if (ms === 0) throw new ConfigError(`'${option}' of ${where} is 0. Use a duration above 0.`)
    return ms
  }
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

/** The keys of a field; none for a handler on the whole object. */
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

/** For handlers and steps alike. */
export function checkId(id: unknown, where: string): asserts id is string {
  if (typeof id === 'string' && /^[\p{L}\p{N}][\p{L}\p{N}_./:@-]{0,127}$/u.test(id)) return
  throw new ConfigError(
    `${where} needs an id such as 'provision', not ${typeof id === 'string' ? JSON.stringify(id) : typeof id}. ` +
      'It may have up to 128 letters, digits and _ . / : @ -, and must start with a letter or digit.',
  )
}
