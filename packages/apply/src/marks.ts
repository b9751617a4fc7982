// Each child carries a label by which its set finds it, and an annotation that proves it belongs to the set. That
// annotation is called the mark. docs/stored-state.md describes both formats.

import { createHash, createHmac } from 'node:crypto'
import { fieldManagerOf, stringifyJson } from '@keelson/contracts'
import { isJsonObject, type Referable } from '@keelson/patch'
import { ownershipOf } from '@keelson/patch/internal'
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
}

export const parentLabelOf = (name: string): string => `${name}/parent`
export const markKeyOf = (name: string): string => `${name}/keelson-child`

export function groupOf(apiVersion = ''): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.lastIndexOf('/')))
}

/** Identifies an object as `<group>/<kind>/<namespace>/<name>`, which is the same in all API versions. */
export function pathOf({ apiVersion, kind, namespace = '', name }: ChildRef): string {
  return `${groupOf(apiVersion)}/${kind}/${namespace}/${name}`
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

export function proofFor({ parent }: SetContext, ref: ChildRef): string {
  return digest(pathOf(ref), parent)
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
  const mark = markOf(set.name, body)
  return mark?.proof === proofFor(set, refOf(body)) ? mark : undefined
}

export function isMember(set: SetContext, body: Body): boolean {
  const id = provenMark(set, body)?.set
  return id !== undefined && (id === set.id || set.formerly?.includes(id) === true)
}

export function managerOf({ name }: SetContext, id: string): string {
  return fieldManagerOf(`${name}/${id}`)
}

/** Returns the reason why the set may not change an existing object that has a child's name, or undefined if it may. */
export function conflictWith(set: SetContext, body: Body, adopts: boolean): string | undefined {
  const { labels, ownerReferences = [] } = body.metadata
  const proven = provenMark(set, body)
  if (proven) {
    const isFree = isMember(set, body) || proven.released || set.siblings?.includes(proven.set) === false
    return isFree ? undefined : `'${proven.set}' declares it too. Declare it in one place`
  }
  const controller = ownerReferences.find((reference) => reference.controller)
  if (controller) {
    const { kind, name, uid } = controller
    if (uid === set.owner?.metadata?.uid) return undefined
    // The garbage collector can miss an owner's deletion if the owner is recreated while the collector's watch is down.
    return kind === set.owner?.kind && name === set.owner.metadata?.name
      ? `it is left from an earlier ${kind} of this name. If the garbage collector does not come for it, delete it`
      : `the ${kind} '${name}' controls it. Use another name`
  }
  // The object has our label and our field manager, so it is our child and someone has removed its mark.
  if (labels?.[parentLabelOf(set.name)] === set.parent && ownershipOf(body, managerOf(set, set.id)).ours)
    return undefined
  const other = markOf(set.name, body)?.owner
  if (other === set.ownerPath && set.inherit) return undefined
  if (other !== undefined && other !== set.ownerPath)
    return `it belongs to ${other.replaceAll(/\/+/g, ' ').trim()}. Use another name`
  return adopts
    ? undefined
    : "it exists, and is someone else's. Delete it, use another name, or allow this with 'adopt'"
}
