// Asks one validate or mutate handler about one request.

import { isSecret, redact, shorten } from '@keelson/causation'
import {
  AdmissionError,
  KeelsonError,
  messageOf,
  PermanentError,
  type ReviewResult,
  stringifyJson,
  TemporaryError,
} from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import { applyMergePatch, createJsonPatch, createPatch, type PendingPatch } from '@keelson/patch'
import { sparingState } from '@keelson/progress'
import type { AdmissionHandler } from '@keelson/registry'
import { isOwnBookkeeping, isRelease } from './bookkeeping.ts'
import { type Case, contextOf, isForRequest, loggerFor, matches, objectOf, type Parsed } from './context.ts'
import type { Body, ReviewResponse } from './types.ts'

export interface Verdict {
  readonly result: ReviewResult
  readonly response: ReviewResponse
}

const ALLOWED: Verdict = { result: 'allowed', response: { allowed: true } }
/** The API server drops what is beyond about 4 KB anyway. */
const MAX_WARNINGS = 100

function denial(result: ReviewResult, code: number, message: string): Verdict {
  return { result, response: { allowed: false, status: { code, message } } }
}

/** Never rejects. */
export async function admit(scene: Case, handler: AdmissionHandler): Promise<Verdict> {
  const warnings: string[] = []
  // The API server drops a warning with a control character in it.
  const warn = (message: string): void => {
    if (warnings.length < MAX_WARNINGS) warnings.push(hidden(scene, message).replaceAll(/\p{Cc}+/gu, ' '))
  }
  const verdict = await ask(scene, handler, warn).catch((thrown: unknown) => verdictOn(scene, handler, thrown))
  return warnings.length === 0 ? verdict : { ...verdict, response: { ...verdict.response, warnings } }
}

async function ask(scene: Case, handler: AdmissionHandler, warn: (message: string) => void): Promise<Verdict> {
  const { request, resource, parts } = scene
  if (!isForRequest(handler, scene) || isRelease(request, handler) || isOwnBookkeeping(request, resource, parts))
    return ALLOWED
  if (parts.filling) await parts.filling
  const { before, after } = request
  const body = (after ?? before) as Body
  const typed = handler.typed?.kind === request.kind ? handler.typed : undefined
  const parse = async ({ spec }: Body): Promise<Parsed> => (await typed?.parseSpec(spec)) ?? {}
  const parsed = typed && (await parse(body))
  const object = objectOf(scene, body, parsed)
  const validates = handler.kind === 'validate'
  // An edit must not get round a validator by also taking the object out of its filters.
  const old = validates && after && before
  if (!matches(handler, object) && !(old && matches(handler, objectOf(scene, old, await parse(old), object.memo))))
    return ALLOWED
  // A spec that was stored unfit must not block other edits, or the deletion.
  if (validates && parsed?.problem !== undefined && after && !(before && isEqual(before.spec, after.spec)))
    return denial('denied', 422, shorten(parsed.problem))

  const patch = validates ? undefined : createPatch()
  await handler.run(contextOf(scene, handler, object, patch ? { warn, patch } : { warn }))
  return patch && !patch.isEmpty ? mutation(patch, body) : ALLOWED
}

function mutation(patch: PendingPatch, body: Body): Verdict {
  const edits = patch.resolve(body)
  const operations = createJsonPatch(body, applyMergePatch(body, body.metadata ? sparingState(edits, body) : edits))
  if (operations.length === 0) return ALLOWED
  const encoded = Buffer.from(stringifyJson(operations)).toString('base64')
  return { result: 'allowed', response: { allowed: true, patchType: 'JSONPatch', patch: encoded } }
}

/** A denial goes to the audit log too, and the old values of a Secret are not the requester's to see. */
function hidden({ request: { before, after } }: Case, thrown: unknown): string {
  return [before, after].reduce((text, body) => (body ? redact(text, body) : text), messageOf(thrown))
}

function verdictOn(scene: Case, handler: AdmissionHandler, thrown: unknown): Verdict {
  const [logger, message] = [loggerFor(scene, handler), hidden(scene, thrown)]
  if (thrown instanceof AdmissionError || thrown instanceof PermanentError) {
    logger.debug(`Denied: ${message}`)
    return denial('denied', thrown instanceof AdmissionError ? thrown.code : 403, message)
  }
  const body = (scene.request.after ?? scene.request.before) as Body
  const isTraced = thrown instanceof Error && !(thrown instanceof KeelsonError) && !isSecret(body)
  logger.error(
    `The ${handler.kind} handler failed, so the request is denied: ${message}`,
    isTraced ? { error: thrown } : undefined,
  )
  // Only these were written for the user. Any other may quote a connection string.
  if (thrown instanceof TemporaryError) return denial('error', 503, message)
  return denial('error', 500, `The ${handler.kind} handler '${handler.id}' failed. The operator's log says why.`)
}

export function overrunOf(logger: Case['parts']['logger'], { kind, id, ignoresFailure }: AdmissionHandler): Verdict {
  const message = `The ${kind} handler '${id}' gave no answer in time.`
  logger.child({ handler: id }).error(`${message} The request is ${ignoresFailure ? 'allowed' : 'denied'}.`)
  return ignoresFailure
    ? { result: 'timeout', response: { allowed: true, warnings: [message] } }
    : denial('timeout', 504, message)
}
