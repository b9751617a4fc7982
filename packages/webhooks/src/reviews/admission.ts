// Runs one validate or mutate handler on one admission request, and turns the outcome into a response.

import { isSecret, redact, shorten } from '@keelson/causation'
import {
  AdmissionError,
  cutMessage,
  KeelsonError,
  messageOf,
  PermanentError,
  type ReviewResult,
  sizeOf,
  stringifyJson,
  TemporaryError,
} from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { applyMergePatch, createJsonPatch, createPatch, type PendingPatch } from '@keelson/patch'
import { watchfulPatch } from '@keelson/patch/internal'
import { sparingState } from '@keelson/progress'
import type { AdmissionHandler } from '@keelson/registry'
import { isFinalizerRemoval, isMigration, isOwnBookkeeping } from './bookkeeping.ts'
import { type AdmissionCall, contextOf, isForRequest, loggerFor, matches, objectOf, type Parsed } from './context.ts'
import type { Body, ReviewResponse } from './types.ts'

export interface ReviewOutcome {
  readonly result: ReviewResult
  readonly response: ReviewResponse
}

const ALLOWED: ReviewOutcome = { result: 'allowed', response: { allowed: true } }
/** The API server drops warnings beyond a total of about 4 KB anyway. */
const MAX_WARNINGS = 100

function denial(result: ReviewResult, code: number, message: string): ReviewOutcome {
  return { result, response: { allowed: false, status: { code, message } } }
}

/** Decides on an admission request. Never rejects: an error becomes a denial. */
export async function admit(call: AdmissionCall, handler: AdmissionHandler): Promise<ReviewOutcome> {
  const warnings: string[] = []
  // The API server drops a warning with a control character in it.
  const warn = (message: string): void => {
    if (warnings.length < MAX_WARNINGS) warnings.push(redactedMessage(call, message).replaceAll(/\p{Cc}+/gu, ' '))
  }
  let outcome: ReviewOutcome
  try {
    const { patch } = (await invokeAdmission(call, handler, warn)) ?? {}
    const { after } = call.request
    if (patch?.isEmpty === false && !after)
      loggerFor(call, handler).warn('Its patch is dropped, because the request has no new object to edit.')
    outcome = patch && !patch.isEmpty && after ? mutation(patch, after) : ALLOWED
  } catch (thrown) {
    outcome = outcomeOfError(call, handler, thrown)
  }
  return warnings.length === 0 ? outcome : { ...outcome, response: { ...outcome.response, warnings } }
}

/**
 * Calls the handler if it applies to the request, and otherwise returns undefined. Rejects with what the handler throws.
 * The webhook server and `callHandler` both come through here.
 */
export async function invokeAdmission(
  call: AdmissionCall,
  handler: AdmissionHandler,
  warn: (message: string) => void,
): Promise<{ readonly patch: PendingPatch | undefined } | undefined> {
  const { request, resource, parts } = call
  if (
    !isForRequest(handler, call) ||
    isFinalizerRemoval(request, handler) ||
    isMigration(request) ||
    isOwnBookkeeping(request, resource, parts)
  )
    return undefined
  if (parts.filling) await parts.filling
  const { before, after } = request
  const body = (after ?? before) as Body
  // A stored object that is too large can still be made smaller, or deleted.
  const { problem: excess } = sizeOf(after)
  if (excess) throw new AdmissionError(`The object is too large to review. ${excess}`, { code: 413 })
  const typed = handler.typed?.kind === request.kind ? handler.typed : undefined
  const parse = async ({ spec }: Body): Promise<Parsed> => (await typed?.parseSpec(spec)) ?? {}
  const parsed = typed && (await parse(body))
  const object = objectOf(call, body, parsed)
  const validates = handler.kind === 'validate'
  // The filters are also tried on the old object. Otherwise an edit could bypass a validate handler by making the
  // object stop matching them.
  const old = validates && after && before
  if (!matches(handler, object) && !(old && matches(handler, objectOf(call, old, await parse(old), object.memo))))
    return undefined
  // A spec that fails its schema is denied only if it is new or changed. An invalid spec that is already stored must
  // not block other edits, or the deletion.
  if (validates && parsed?.problem !== undefined && after && !(before && isEqual(before.spec, after.spec)))
    throw new AdmissionError(shorten(parsed.problem), { code: 422 })

  const patch = validates ? undefined : createPatch()
  let hasEnded = false
  const given =
    patch &&
    watchfulPatch(
      patch,
      (message) => loggerFor(call, handler).warn(message),
      () => hasEnded,
    )
  await handler.run(contextOf(call, handler, object, given ? { warn, patch: given } : { warn }))
  hasEnded = true
  return { patch }
}

function mutation(patch: PendingPatch, body: Body): ReviewOutcome {
  const edits = patch.resolve(body)
  const touched = Object.fromEntries(Object.entries(body).filter(([key]) => Object.hasOwn(edits, key)))
  const operations = createJsonPatch(
    touched,
    applyMergePatch(touched, body.metadata ? sparingState(edits, body) : edits),
  )
  if (operations.length === 0) return ALLOWED
  const encoded = Buffer.from(stringifyJson(operations)).toString('base64')
  return { result: 'allowed', response: { allowed: true, patchType: 'JSONPatch', patch: encoded } }
}

/**
 * Removes a Secret's values from a message. A denial is also written to the audit log, and the requester may have no
 * right to see the old values.
 */
function redactedMessage({ request: { before, after } }: AdmissionCall, thrown: unknown): string {
  return cutMessage([before, after].reduce((text, body) => (body ? redact(text, body) : text), messageOf(thrown)))
}

function outcomeOfError(call: AdmissionCall, handler: AdmissionHandler, thrown: unknown): ReviewOutcome {
  const [logger, message] = [loggerFor(call, handler), redactedMessage(call, thrown)]
  if (thrown instanceof AdmissionError || thrown instanceof PermanentError) {
    logger.debug(`Denied: ${message}`)
    return denial('denied', thrown instanceof AdmissionError ? thrown.code : 403, message)
  }
  const body = (call.request.after ?? call.request.before) as Body
  const isTraced = thrown instanceof Error && !(thrown instanceof KeelsonError) && !isSecret(body)
  logger.error(
    `The ${handler.kind} handler failed, so the request is denied: ${message}`,
    isTraced && cutMessage(thrown.message) === thrown.message ? { error: thrown } : undefined,
  )
  // Only a TemporaryError's message was written for the requester. Any other error may quote a connection string.
  if (thrown instanceof TemporaryError) return denial('error', 503, message)
  return denial('error', 500, `The ${handler.kind} handler '${handler.id}' failed. The operator's log says why.`)
}

export function timeoutOutcome(
  logger: AdmissionCall['parts']['logger'],
  { kind, id, ignoresFailure }: AdmissionHandler,
): ReviewOutcome {
  const message = `The ${kind} handler '${id}' gave no answer in time.`
  logger.child({ handler: id }).error(`${message} The request is ${ignoresFailure ? 'allowed' : 'denied'}.`)
  return ignoresFailure
    ? { result: 'timeout', response: { allowed: true, warnings: [message] } }
    : denial('timeout', 504, message)
}
