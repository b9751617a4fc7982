import { ApiError, messageOf } from '@keelson/contracts'
import { describe } from './marks.ts'
import type { ChildRef, ChildResult } from './types.ts'

export function failed(ref: ChildRef, reason: string, why: string): ChildResult {
  return { ...ref, action: 'failed', reason, error: `${describe(ref)}: ${why.replace(/\.$/, '')}.` }
}

export function failedBy(ref: ChildRef, error: unknown): ChildResult {
  if (!(error instanceof ApiError)) return failed(ref, 'ChildFailed', messageOf(error))
  const causes = (error.status.details?.causes ?? []).filter(({ field, message }) => field && message)
  if (!error.isInvalid || causes.length === 0)
    return failed(ref, error.isForbidden ? 'ChildForbidden' : 'ChildFailed', error.message)
  // Shorten the server's message. It quotes the whole rejected value, which can be a Pod template or a diff of one.
  const brief = (text = ''): string =>
    (text.split('\n')[0] ?? '').replace(/^Invalid value: .{60,}: /, 'Invalid value: ')
  return failed(ref, 'ChildInvalid', causes.map(({ field, message }) => `${field}: ${brief(message)}`).join('; '))
}
