import { KeelsonError, parseJson, stringifyJson } from '@keelson/contracts'
import { type DeepReadonly, isJsonObject, type KubeObject } from '@keelson/patch'
import { type ChangeRecords, pack, type Packed, unpack } from './baseline.ts'
import { saltOf } from './digests.ts'
import { DETAIL_LEVELS, type DetailLevel, shrink } from './shrink.ts'
import { freshState, mapValues, NO_ENTRIES, type Progress, RECORD_KINDS, type State } from './state.ts'

const FORMAT_VERSION = 1
export const MAX_STATE_BYTES = 64 * 1024

export type Reading =
  | {
      readonly state: State
      /**
       * True if the object has no state of its own. Either nothing is stored, or the stored state was copied from
       * another object, or it came with the object from a backup.
       */
      readonly isFresh: boolean
      readonly backup?: State
      readonly problem?: undefined
    }
  /** Written by a release with a later major format. */
  | { readonly problem: 'newer'; readonly detail: string }
  | { readonly problem: 'corrupt'; readonly detail: string }

/**
 * Parses the stored state of an object. State that names another object was copied from it, and is ignored. An object
 * that was restored with a new uid gets a fresh state, and its old state is returned as `backup`.
 */
export function readState(text: string | undefined, body: DeepReadonly<KubeObject>): Reading {
  const fresh = freshState(body)
  if (text === undefined) return { state: fresh, isFresh: true }
  let stored: unknown
  try {
    stored = parseJson(text)
  } catch {
    return { problem: 'corrupt', detail: 'it is not JSON' }
  }
  if (!isJsonObject(stored)) return { problem: 'corrupt', detail: 'it is not a JSON object' }
  const { v, baseline, ...members } = stored
  if (typeof v === 'number' && v > FORMAT_VERSION) {
    return { problem: 'newer', detail: `it has format ${v}, and this release reads format ${FORMAT_VERSION}` }
  }
  const invalidMember = v === FORMAT_VERSION ? findInvalidMember(members) : 'v'
  if (invalidMember !== undefined) return { problem: 'corrupt', detail: `its member '${invalidMember}' is not valid` }

  const state = { ...fresh, ...members } as State
  const { name, namespace, uid } = state.object
  if (name !== fresh.object.name || namespace !== fresh.object.namespace) return { state: fresh, isFresh: true }
  try {
    const whole = { ...state, ...unpack({ ...state, baseline }) }
    if (uid === fresh.object.uid) return { state: whole, isFresh: false }
    return { state: { ...fresh, restored: true }, isFresh: true, backup: whole }
  } catch {
    return { problem: 'corrupt', detail: "a handler's record does not fit the baseline" }
  }
}

type Check = (value: unknown) => boolean
const isText: Check = (value) => typeof value === 'string'
const isTime: Check = (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value))
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0
const isTrue: Check = (value) => value === true
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check)
const eachIs =
  (check: Check): Check =>
  (value) =>
    isJsonObject(value) && Object.values(value).every(check)

/** Checks an object's members. A member is optional unless it is in `required`, and unknown members are allowed. */
function objectWith(checks: Record<string, Check>, ...required: string[]): Check {
  const entries = Object.entries(checks)
  return (value) =>
    isJsonObject(value) &&
    entries.every(([key, check]) => (value[key] === undefined ? !required.includes(key) : check(value[key])))
}

const FAILURES = { started: isTime, attempts: isCount, error: isText, retryAt: isTime, failed: isTrue }

const areRecords = eachIs(
  objectWith({
    serial: isCount,
    done: isTrue,
    owed: isTrue,
    initial: isTrue,
    run: isText,
    last: isTime,
    gaveUp: isText,
    field: listOf(isText),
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

function findInvalidMember(members: Record<string, unknown>): string | undefined {
  return MEMBERS.find(([key, check]) => (members[key] === undefined ? key === 'object' : !check(members[key])))?.[0]
}

/**
 * Serialises a state, or returns undefined if it holds nothing worth storing.
 * If the text would exceed `limit`, parts of the `seen` values are replaced by digests. Handlers that watch the whole
 * object lose detail first, and handlers that watch a named field last.
 */
export function writeState(state: State, limit = MAX_STATE_BYTES, digestKey?: string): string | undefined {
  if (isEmpty(state)) return undefined
  const encode = (whole: DetailLevel, named: DetailLevel): string | undefined =>
    encodeWith(state, pack(shrinkSeen(state, whole, named, saltOf(state.object.uid, digestKey))))
  const fits = (text: string | undefined): boolean => text === undefined || Buffer.byteLength(text) <= limit
  const complete = encodeWith(state, pack(state))
  if (fits(complete)) return complete

  const least = DETAIL_LEVELS.at(-1) as DetailLevel
  const named = DETAIL_LEVELS.find((detail) => fits(encode(least, detail)))
  const whole = named && DETAIL_LEVELS.find((detail) => fits(encode(detail, named)))
  if (named && whole) return encode(whole, named)
  throw new KeelsonError(
    `The operator's state does not fit in the ${limit} bytes that this object has room for. ` +
      "Shorten the object's annotations, or return less from steps.",
  )
}

/** A fast check for an empty state, since many objects never have any. */
function isEmpty(state: State): boolean {
  for (const key in state) {
    const member: unknown = state[key as keyof State]
    if (key !== 'object' && member !== undefined && member !== NO_ENTRIES) return false
  }
  return true
}

function shrinkSeen({ update, field }: State, whole: DetailLevel, named: DetailLevel, salt: string): ChangeRecords {
  const shrinkOne = (progress: Progress): Progress => {
    const { seen, field: path = [] } = progress
    if (seen === undefined) return progress
    return { ...progress, seen: shrink(seen, path.length > 0 ? named : whole, { salt, path }) }
  }
  return { update: mapValues(update, shrinkOne), field: mapValues(field, shrinkOne) }
}

function encodeWith(state: State, packed: Packed): string | undefined {
  const { object, ...content }: Record<string, unknown> = { ...state, ...packed }
  for (const kind of RECORD_KINDS) if (Object.keys(state[kind]).length === 0) content[kind] = undefined
  if (Object.values(content).every((member) => member === undefined)) return undefined
  return stringifyJson({ v: FORMAT_VERSION, object, ...content })
}
