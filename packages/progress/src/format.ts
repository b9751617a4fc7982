import { KeelsonError, parseJson, stringifyJson } from '@keelson/contracts'
import { type DeepReadonly, isJsonObject, type KubeObject } from '@keelson/patch'
import { type ChangeRecords, pack, type Packed, unpack } from './baseline.ts'
import { saltOf } from './digests.ts'
import { DETAIL_LEVELS, type DetailLevel, shrinkSeen } from './shrink.ts'
import { freshState, NO_ENTRIES, RECORD_KINDS, type State } from './state.ts'
import { findExcess, findInvalidMember } from './validate.ts'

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
  // A signature holds only for the text that it came with, so it is not kept as other unknown members are.
  const { v, baseline, signature: _signature, ...members } = stored
  if (typeof v === 'number' && v > FORMAT_VERSION) {
    return { problem: 'newer', detail: `it has format ${v}, and this release reads format ${FORMAT_VERSION}` }
  }
  const invalidMember = v === FORMAT_VERSION ? findInvalidMember(members) : 'v'
  if (invalidMember !== undefined) return { problem: 'corrupt', detail: `its member '${invalidMember}' is not valid` }

  const state = { ...fresh, ...members } as State
  const { name, namespace, uid } = state.object
  if (name !== fresh.object.name || namespace !== fresh.object.namespace) return { state: fresh, isFresh: true }
  const excess = findExcess(state, baseline, text)
  if (excess) return { problem: 'corrupt', detail: excess }
  try {
    const whole = { ...state, ...unpack({ ...state, baseline }) }
    if (uid === fresh.object.uid) return { state: whole, isFresh: false }
    return { state: { ...fresh, restored: true }, isFresh: true, backup: whole }
  } catch {
    return { problem: 'corrupt', detail: "a handler's record does not fit the baseline" }
  }
}

/**
 * Serialises a state, or returns undefined if it holds nothing worth storing.
 * If the text would exceed `limit`, parts of the `seen` values are replaced by digests. Handlers that watch the whole
 * object lose detail first, and handlers that watch a named field last.
 */
export function writeState(state: State, limit = MAX_STATE_BYTES, digestKey?: string): string | undefined {
  if (isEmpty(state)) return undefined
  const encodeIfFits = (records: ChangeRecords | undefined): { readonly text: string | undefined } | undefined => {
    const text = records && encodeWith(state, pack(records))
    return records && Buffer.byteLength(text ?? '') <= limit ? { text } : undefined
  }
  const salt = saltOf(state.object.uid, digestKey)
  const encode = (whole: DetailLevel, named: DetailLevel): ReturnType<typeof encodeIfFits> =>
    encodeIfFits(shrinkSeen(state, { whole, named, salt, limit }))
  const [most, least] = [DETAIL_LEVELS[0], DETAIL_LEVELS.at(-1)] as [DetailLevel, DetailLevel]
  const complete = encode(most, most)
  if (complete) return complete.text
  const named = DETAIL_LEVELS.find((detail) => encode(least, detail))
  for (const detail of DETAIL_LEVELS) {
    const shortened = named && encode(detail, named)
    if (shortened) return shortened.text
  }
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

function encodeWith(state: State, packed: Packed): string | undefined {
  const { object, ...content }: Record<string, unknown> = { ...state, ...packed }
  for (const kind of RECORD_KINDS) if (Object.keys(state[kind]).length === 0) content[kind] = undefined
  if (Object.values(content).every((member) => member === undefined)) return undefined
  return stringifyJson({ v: FORMAT_VERSION, object, ...content })
}
