// Each child carries a label by which its set finds it, and an annotation that proves it belongs to the set. That
// annotation is called the mark. docs/reference/stored-state.md describes both formats.

import { createHash, createHmac } from 'node:crypto'
import { fieldManagerOf, stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Referable } from '@keelson/patch'
import { groupOf } from './kinds.ts'
import type { Body, ChildRef, SetContext } from './types.ts'

export interface Mark {
  readonly set: string
  /** The owner of the set, as `<group>/<kind>/<namespace>/<name>`. */
  readonly owner: string
  /** An HMAC of the child's own path. Labels and annotations get copied to other objects, where this will not match. */
  readonly proof: string
  /** A digest of the manifest that was last applied. */
  readonly applied?: string
  readonly keep?: true
  /** Set on a kept child that is no longer declared. Another set of the same owner may then take the child over. */
  readonly released?: true
  /** Set if the child was given an owner reference. */
  readonly owned?: true
  readonly once?: true
  /** The `pathOf` each child that this one depends on. This child is deleted before those. */
  readonly dependsOn?: readonly string[]
  /** Covers all the other members. Anyone can compute a `proof`, but only the operator can sign one. */
  readonly signature?: string
}

export const parentLabelOf = (name: string): string => `${name}/parent`
export const markKeyOf = (name: string): string => `${name}/keelson-child`

/** Identifies an object as `<group>/<kind>/<namespace>/<name>`, which is the same in all API versions. */
export function pathOf({ apiVersion, kind, namespace = '', name }: ChildRef): string {
  return `${groupOf(apiVersion)}/${kind}/${namespace}/${name}`
}

/** Names an object for people, as in `Service shop/web`. */
export function describe({ kind, namespace, name }: ChildRef): string {
  return [kind, [namespace, name].filter(Boolean).join('/')].filter(Boolean).join(' ')
}

export function refOf({ apiVersion, kind, metadata }: Referable): ChildRef {
  return { apiVersion, kind, namespace: metadata?.namespace, name: metadata?.name }
}

export function digest(value: unknown, key: string): string {
  return createHmac('sha256', key).update(stringifyJson(value)).digest('base64url').slice(0, 22)
}

export function shortHash(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length)
}

export function proofFor(
  { parent, history }: Pick<SetContext, 'parent'> & Partial<Pick<SetContext, 'history'>>,
  ref: ChildRef,
): string {
  return history?.proofAt(ref) ?? digest(pathOf(ref), parent)
}

export function markOf(name: string, body: Referable | undefined): Mark | undefined {
  try {
    const mark: unknown = JSON.parse(body?.metadata?.annotations?.[markKeyOf(name)] ?? 'null')
    const isMark =
      isJsonObject(mark) && [mark.set, mark.owner, mark.proof].every((member) => typeof member === 'string')
    return isMark ? (mark as unknown as Mark) : undefined
  } catch {
    return undefined
  }
}

/** Returns the object's mark, but only if its proof shows that it was made for this object and for this set's owner. */
export function provenMark(set: SetContext, body: Body): Mark | undefined {
  let known = set.provenMarks.get(body)
  if (!known) {
    const mark = markOf(set.name, body)
    const isProven = mark?.proof === proofFor(set, refOf(body)) && isTrusted(set, mark)
    set.provenMarks.set(body, (known = { mark: isProven ? mark : undefined }))
  }
  return known.mark
}

function signedText({ signature: _signature, ...members }: Mark): string {
  const given = Object.entries(members).filter(([, value]) => value !== undefined)
  return `child\n${JSON.stringify(given.toSorted(([left], [right]) => (left < right ? -1 : 1)))}`
}

/** The mark is untrusted input unless it is signed, so its list may be anything. */
export function dependenciesIn(mark: Mark | undefined): string[] {
  return Array.isArray(mark?.dependsOn) ? mark.dependsOn.filter((path) => typeof path === 'string') : []
}

export function signed({ signer }: SetContext, mark: Mark): Mark {
  return { ...mark, signature: signer?.sign(signedText(mark)) }
}

export function isTrusted({ signer }: SetContext, mark: Mark): boolean {
  if (!signer || signer.acceptsUnsigned) return true
  return typeof mark.signature === 'string' && signer.verifies(signedText(mark), mark.signature)
}

export function isMember(set: SetContext, body: Body): boolean {
  const id = provenMark(set, body)?.set
  return id !== undefined && (id === set.id || set.formerly?.includes(id) === true)
}

export function managerOf({ name }: Pick<SetContext, 'name'>, id: string): string {
  return fieldManagerOf(`${name}/${id}`)
}

/** Whether the object has our label, this mark, and our owner reference if the mark says so. */
export function isMarked({ name, parent, owner }: SetContext, mark: Mark, { metadata }: Body): boolean {
  const isOwned = metadata.ownerReferences?.some(({ uid }) => uid === owner?.metadata?.uid) === true
  const hasMark = metadata.annotations?.[markKeyOf(name)] === JSON.stringify(mark)
  return hasMark && metadata.labels?.[parentLabelOf(name)] === parent && isOwned === (mark.owned === true)
}
