// Reads why the API server has refused a change to a child.

import type { ApiError, Undone } from '@keelson/contracts'

const IMMUTABLE = /immutable|may not change|updates to .* are forbidden|updates may not change|cannot change/i

export function isAboutImmutability({ status }: ApiError): boolean {
  return status.details?.causes?.some(({ message = '' }) => IMMUTABLE.test(message)) === true
}

/**
 * Returns the reason why a refusal does not justify deleting the child, or undefined if it does. A field that the server
 * calls immutable justifies it. A policy that forbids changes for now does not, and nor does another writer's change
 * that cannot be taken back, such as the expansion of a volume.
 */
export function reasonNotToReplace(refusal: ApiError, lost: readonly Undone[]): string | undefined {
  if (isAboutImmutability(refusal)) return undefined
  if (/denied (the )?request/.test(refusal.message)) return 'that would get round an admission policy'
  const pathOf = (field = ''): string => `${field.replaceAll(/\[[^\]]*]/g, '')}.`
  const refused = refusal.status.details?.causes?.map(({ field }) => pathOf(field)) ?? []
  const cause = lost.find(({ field }) => refused.some((path) => pathOf(field).startsWith(path)))
  return cause && `'${cause.manager}' has changed ${cause.field}. Declare the value that it has now`
}
