// Small helpers for writing children.

import type { ChildManifest } from '@keelson/contracts'
import { type Referable, toJson } from '@keelson/patch'
import { digest, shortHash } from './marks.ts'
import { sorted } from './wanted.ts'

/**
 * An object's content under another name or namespace. All its metadata and its status stay behind, since labels and
 * annotations can tie it to another controller or, for a Secret, hold its data.
 *
 * @example
 * copyOf(secret, { namespace: 'team-a' })
 */
export function copyOf(source: Referable, metadata: Partial<ChildManifest['metadata']> = {}): ChildManifest {
  const { status: _status, ...content } = source as Referable & { status?: unknown }
  return toJson({ ...content, metadata: { name: source.metadata?.name, ...metadata } }) as unknown as ChildManifest
}

/**
 * `<base>-<suffix>`. If that is too long, the base is cut and ends in a hash of itself, so that names stay distinct.
 *
 * @example
 * childName(name, 'migrate')
 */
export function childName(base: string, suffix = '', maxLength = 63): string {
  const end = suffix && `-${suffix}`
  if (base.length + end.length <= maxLength) return base + end
  const room = maxLength - end.length - 9
  if (room < 1)
    throw new RangeError(`The suffix '${suffix}' leaves no room for a name within ${maxLength} characters. Shorten it.`)
  return `${base.slice(0, room).replace(/[.-]+$/, '')}-${shortHash(base, 8)}${end}`
}

/**
 * Ten hex digits that change with a value, for a Pod template's annotation or a Job's name. For Secret data, give a
 * `key` that readers of the digest do not know, or they can test guesses.
 *
 * @example
 * const annotations = { 'example.com/settings': contentDigest(spec.settings) }
 */
export function contentDigest(value: unknown, key = ''): string {
  return Buffer.from(digest(sorted(toJson(value)), key), 'base64url')
    .toString('hex')
    .slice(0, 10)
}
