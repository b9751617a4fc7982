/** A standard Kubernetes condition, which `kubectl wait --for=condition=` understands. */
export interface Condition {
  type: string
  status: 'True' | 'False' | 'Unknown'
  reason: string
  message: string
  lastTransitionTime: string
  observedGeneration?: number
}

/** A status condition to set. Keelson fills in its `lastTransitionTime`. */
export interface ConditionUpdate {
  readonly type: string
  readonly status: boolean | Condition['status']
  /** One CamelCase word that programs can match. */
  readonly reason: string
  readonly message?: string
  readonly observedGeneration?: number
}

type Conditions = readonly Readonly<Condition>[] | null | undefined

// The limits of metav1.Condition.
const REASON = /^[A-Za-z]([\w,:]{0,1022}\w)?$/
const MAX_MESSAGE_BYTES = 32_768

/**
 * The condition of this type, if there is one.
 *
 * @example
 * findCondition(status.conditions, 'Ready')?.status === 'True'
 */
export function findCondition(conditions: Conditions, type: string): Readonly<Condition> | undefined {
  return conditions?.find((condition) => condition.type === type)
}

/**
 * Returns a copy of the list with one condition added, or replaced at its position. `lastTransitionTime` is set to
 * `now` only when the status changes. So setting the same condition again gives an equal list, and causes no write.
 *
 * @example
 * withCondition(status.conditions, { type: 'Ready', status: true, reason: 'Provisioned' }, new Date())
 */
export function withCondition(conditions: Conditions, update: ConditionUpdate, now: Date): Condition[] {
  const { type, reason, message = '', observedGeneration } = update
  const status = update.status === true ? 'True' : update.status === false ? 'False' : update.status
  if (!type) throw new TypeError("A condition needs a type, such as 'Ready'.")
  if (!['True', 'False', 'Unknown'].includes(status)) {
    throw new TypeError(`The status of the condition ${type} must be a boolean, 'True', 'False' or 'Unknown'.`)
  }
  if (typeof reason !== 'string' || !REASON.test(reason)) {
    throw new TypeError(`The reason of the condition ${type} must be one CamelCase word. Put prose in 'message'.`)
  }
  const previous = findCondition(conditions, type)
  const since = previous?.status === status ? previous.lastTransitionTime : undefined
  const next: Condition = {
    type,
    status,
    reason,
    message: cutToBytes(message, MAX_MESSAGE_BYTES),
    lastTransitionTime: since ?? now.toISOString().replace(/\.\d+Z$/, 'Z'),
    ...(observedGeneration === undefined ? {} : { observedGeneration }),
  }
  const list = conditions ?? []
  return previous ? list.map((condition) => (condition === previous ? next : condition)) : [...list, next]
}

/**
 * Returns a copy of the list without the condition of this type.
 *
 * @example
 * withoutCondition(status.conditions, 'Degraded')
 */
export function withoutCondition(conditions: Conditions, type: string): Condition[] {
  return (conditions ?? []).filter((condition) => condition.type !== type)
}

function cutToBytes(text: string, limit: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.min(limit, text.length * 3)))
  return text.slice(0, read)
}
