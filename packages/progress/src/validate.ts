// Checks a parsed state. Whoever can edit an object can write anything there, so a state must be refused if reading it or
// acting on it would cost much more than its size suggests.

import { sizeOf } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { isJsonObject } from '@keelson/patch'
import { RECORD_KINDS, type State } from './state.ts'

const MAX_FIELD_KEYS = 32
const MAX_AWAITED = 2000
/** The records of update and field handlers share the stored baseline. These bound what they stand for in all. */
const MAX_SEEN_BYTES = 16 * 2 ** 20
const MAX_SEEN_VALUES = 1_000_000
/** The most pairs of a kind and a namespace in the inventories. Each can cost a request. */
const MAX_SCOPES = 2000

type Check = (value: unknown) => boolean
const isText: Check = (value) => typeof value === 'string'
const isTime: Check = (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value))
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0
const isTrue: Check = (value) => value === true
/** We store no other operations. A few `copy` operations could each double a value. */
const isPlainEdit: Check = (value) => value === 'add' || value === 'remove' || value === 'replace'
const listOf =
  (check: Check, most = Infinity): Check =>
  (value) =>
    Array.isArray(value) && value.length <= most && value.every(check)
const eachIs =
  (check: Check): Check =>
  (value) =>
    isJsonObject(value) && Object.values(value).every(check)

/** Checks an object's members. A member is optional unless it is in `required`, and unknown members are allowed. */
function objectWith(checks: Record<string, Check>, ...required: string[]): Check {
  const checkOf = new Map(Object.entries(checks))
  return (value) =>
    isJsonObject(value) &&
    required.every((key) => value[key] !== undefined) &&
    Object.keys(value).every((key) => checkOf.get(key)?.(value[key]) ?? true)
}

const FAILURES = { started: isTime, attempts: isCount, error: isText, retryAt: isTime, failed: isTrue }

const WAIT = {
  type: isText,
  since: isTime,
  deadline: isTime,
  opensAt: isTime,
  object: isText,
  done: isTrue,
  timedOut: isTrue,
  admitted: listOf(isText),
}

const areRecords = eachIs(
  objectWith({
    serial: isCount,
    done: isTrue,
    owed: isTrue,
    initial: isTrue,
    run: isText,
    last: isTime,
    next: isTime,
    schedule: isText,
    triggered: isText,
    gaveUp: isText,
    field: listOf(isText, MAX_FIELD_KEYS),
    differs: listOf(objectWith({ op: isPlainEdit, path: isText }, 'op', 'path')),
    children: objectWith(
      {
        unowned: isTrue,
        succeeded: listOf(
          objectWith(
            { apiVersion: isText, kind: isText, namespace: isText, name: isText, applied: isText },
            'apiVersion',
            'kind',
            'name',
          ),
        ),
        kinds: listOf(
          objectWith({ apiVersion: isText, kind: isText, namespaces: listOf(isText) }, 'apiVersion', 'kind'),
        ),
      },
      'kinds',
    ),
    work: objectWith(
      {
        ...FAILURES,
        target: isText,
        key: isText,
        steps: eachIs(isJsonObject),
        failingSteps: eachIs(objectWith(FAILURES)),
        waits: eachIs(objectWith(WAIT, 'type', 'since')),
        awaiting: listOf(isText, MAX_AWAITED),
      },
      'target',
    ),
  }),
)

const MEMBERS = Object.entries({
  object: objectWith({ apiVersion: isText, namespace: isText, name: isText, uid: isText }, 'apiVersion', 'name', 'uid'),
  created: isTrue,
  restored: isTrue,
  invalid: isText,
  retried: isText,
  ...Object.fromEntries(RECORD_KINDS.map((kind) => [kind, areRecords])),
})

export function findInvalidMember(members: Record<string, unknown>): string | undefined {
  return MEMBERS.find(([key, check]) => (members[key] === undefined ? key === 'object' : !check(members[key])))?.[0]
}

/** Says why a state with valid members would cost too much, if it would. */
export function findExcess({ update, field, generate }: State, baseline: unknown, text: string): string | undefined {
  const scopes = Object.values(generate).flatMap(({ children }) => children?.kinds ?? [])
  if (scopes.reduce((count, { namespaces }) => count + (namespaces?.length ?? 1), 0) > MAX_SCOPES)
    return `it lists children in more than ${MAX_SCOPES} places`
  const records = [...Object.values(update), ...Object.values(field)]
  if (records.length * text.length > MAX_SEEN_BYTES) return 'it has too many records for its length'
  let values = 0
  for (const { field: path = [] } of records) {
    values += sizeOf(valueAt(baseline, path)).values
    if (values > MAX_SEEN_VALUES) return `its records refer to more than ${MAX_SEEN_VALUES} values`
  }
  return undefined
}
