import { ApiError, messageOf } from '@keelson/contracts'
import { describe } from './marks.ts'
import type { ChildRef, ChildResult } from './types.ts'

export function failed(ref: ChildRef, reason: string, why: string): ChildResult {
  return { ...ref, action: 'failed', reason, error: `${describe(ref)}: ${why.replace(/\.$/, '')}.` }
}

export function failedBy(ref: ChildRef, error: unknown): ChildResult {
  if (!(error instanceof ApiError)) return failed(ref, 'ChildFailed', messageOf(error))
  const reason = causesIn(error).length > 0 ? 'ChildInvalid' : error.isForbidden ? 'ChildForbidden' : 'ChildFailed'
  return failed(ref, reason, failureText(error))
}

function causesIn({ status, isInvalid }: ApiError): { readonly field?: string; readonly message?: string }[] {
  return isInvalid ? (status.details?.causes ?? []).filter(({ field, message }) => field && message) : []
}

/** Shortens the server's message. It quotes the whole rejected value, which can be a Pod template or a diff of one. */
export function failureText(error: ApiError): string {
  const brief = (text = ''): string =>
    (text.split('\n')[0] ?? '').replace(/^Invalid value: .{60,}: /, 'Invalid value: ')
  return (
    causesIn(error)
      .map(({ field, message }) => `${field}: ${brief(message)}`)
      .join('; ') || error.message
  )
}
