// Small helpers for writing the manifests of children.

import type { ChildManifest } from '@keelson/contracts'
import { type Referable, toJson } from '@keelson/patch'
import { sorted } from './desired.ts'
import { digest, shortHash } from './marks.ts'

/**
 * Returns a manifest with the content of `source`, for a copy under another name or in another namespace. The status is
 * not copied, and neither is any metadata but the name. Labels and annotations can tie an object to another controller,
 * and a Secret's annotations can contain its data.
 *
 * @example
 * copyOf(secret, { namespace: 'team-a' })
 */
export function copyOf(source: Referable, metadata: Partial<ChildManifest['metadata']> = {}): ChildManifest {
  const { status: _status, ...content } = source as Referable & { status?: unknown }
  return toJson({ ...content, metadata: { name: source.metadata?.name, ...metadata } }) as unknown as ChildManifest
}

/**
 * Returns `<base>-<suffix>`. If that is longer than `maxLength`, the base is truncated and a hash of the full base is
 * appended to it, so that different bases still give different names.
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
 * Returns ten hex digits that change when the value changes, for use in a Pod template's annotation or a Job's name.
 * For Secret data, pass a `key` that readers of the digest do not know. Otherwise they can use the digest to test
 * guesses of the data.
 *
 * @example
 * const annotations = { 'example.com/settings': contentDigest(spec.settings) }
 */
export function contentDigest(value: unknown, key = ''): string {
  return Buffer.from(digest(sorted(toJson(value)), key), 'base64url')
    .toString('hex')
    .slice(0, 10)
}
