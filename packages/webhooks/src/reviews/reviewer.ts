// Routes an admission or conversion review to its handler, and returns the response. This module opens no socket, so
// any HTTP server can call it.

import { type ApiResource, matchesSelector } from '@keelson/contracts'
import { type AdmissionHandler, chooseKinds, type Conversion } from '@keelson/registry'
import { admit, type ReviewOutcome, timeoutOutcome } from './admission.ts'
import { convertAll, failure } from './conversion.ts'
import { beforeTimeout, TIMED_OUT } from './deadline.ts'
import { openReview, readAdmission, readConversion } from './requests.ts'
import { ReviewError } from './review-error.ts'
import type { AdmissionRequest, Caller, Reviewer, ReviewParts } from './types.ts'

export interface WebhookHandlers {
  readonly admissions: readonly AdmissionHandler[]
  readonly conversions: readonly Conversion[]
}

/** The API server's timeout for conversion webhooks, which cannot be configured. */
const CONVERSION_TIMEOUT_MS = 30_000

export function pathsOf({ admissions, conversions }: WebhookHandlers): Set<string> {
  return new Set([...admissions, ...conversions].map(({ path }) => path))
}

export function createReviewer({ admissions, conversions }: WebhookHandlers, parts: ReviewParts): Reviewer {
  const { clock, logger } = parts
  const byPath = Map.groupBy(admissions, ({ path }) => path)
  let route: ReturnType<typeof routeOf> | undefined
  const described = new Map<string, ApiResource>()

  async function describe(key: string, request: AdmissionRequest): Promise<ApiResource> {
    const { group, version, plural } = request
    const found = await parts.client?.discovery.find({ group, version, plural }).catch(() => undefined)
    if (found) described.set(key, found)
    return found ?? resourceFromRequest(request)
  }

  async function admission(
    handlers: readonly AdmissionHandler[],
    request: AdmissionRequest,
    caller: Caller,
    limit: number,
  ): Promise<ReviewOutcome> {
    const key = `${request.group}/${request.version}/${request.plural}`
    const resource = described.get(key) ?? (await beforeTimeout(clock, 1000, () => describe(key, request)))
    const known = resource === TIMED_OUT ? resourceFromRequest(request) : resource
    const [handler, second] = handlers.filter((candidate) => selects(candidate, known))
    if (!handler) throw new ReviewError(404, `The handler at this path is not for ${key}.`)
    if (second)
      throw new ReviewError(
        409,
        `Two ${handler.kind} handlers of ${key} have the id '${handler.id}'. Give each its own id.`,
      )
    const outcome = await beforeTimeout(clock, Math.min(handler.timeout, limit), (deadline) =>
      admit({ parts, request, resource: known, caller, deadline }, handler),
    )
    return outcome === TIMED_OUT ? timeoutOutcome(logger, handler) : outcome
  }

  async function conversion(
    chosen: Conversion,
    request: ReturnType<typeof readConversion>,
    limit: number,
  ): Promise<ReviewOutcome> {
    const outcome = await beforeTimeout(clock, Math.min(CONVERSION_TIMEOUT_MS, limit), (deadline) =>
      convertAll(chosen, request, logger, deadline),
    )
    if (outcome !== TIMED_OUT) return outcome
    const message = `The conversion of ${chosen.hub.plural} gave no answer in time.`
    logger.error(message)
    return failure('timeout', message)
  }

  return async (url, review, caller = {}) => {
    const began = clock.now()
    if (url !== route?.url) route = routeOf(url)
    const { path, limit } = route
    const handlers = byPath.get(path)
    const converter = handlers ? undefined : conversions.find((candidate) => candidate.path === path)
    if (!handlers && !converter) throw unknownPath(pathsOf({ admissions, conversions }))
    const kind = handlers ? 'AdmissionReview' : 'ConversionReview'
    const { apiVersion, uid, request } = openReview(review, kind)
    const { result, response } = await (converter
      ? conversion(converter, readConversion(request), limit)
      : admission(handlers ?? [], readAdmission(request), caller, limit))
    parts.meter?.reviewed(path, result, clock.now() - began)
    return { apiVersion, kind, response: Object.assign({ uid }, response) }
  }
}

function routeOf(url: string): { readonly url: string; readonly path: string; readonly limit: number } {
  const [path = '', query = ''] = url.split('?')
  // The API server sends its timeout in the query. That matters when someone else has written the webhook
  // configuration, whose timeout may then be shorter than the handler's.
  return { url, path, limit: Number(/(?:^|&)timeout=(\d+)s(?:&|$)/.exec(query)?.[1]) * 1000 || Infinity }
}

export function unknownPath(paths: ReadonlySet<string>): ReviewError {
  return new ReviewError(404, `No handler is served at this path. There is only: ${[...paths].join(', ')}.`)
}

function selects(handler: AdmissionHandler, resource: ApiResource): boolean {
  const { selector, many } = handler
  const anyVersion = { ...handler, selector: { ...selector, version: selector.version ?? resource.version } }
  return many ? chooseKinds(anyVersion, [resource], false).length > 0 : matchesSelector(resource, anyVersion.selector)
}

/** Describes the resource from the request alone, for when discovery is not available. */
function resourceFromRequest({ group, version, plural, kind, namespace }: AdmissionRequest): ApiResource {
  return {
    group,
    version,
    plural,
    kind,
    apiVersion: group ? `${group}/${version}` : version,
    singular: kind.toLowerCase(),
    namespaced: namespace !== undefined && !(group === '' && plural === 'namespaces'),
    preferred: true,
    shortNames: [],
    categories: [],
    verbs: ['list', 'watch'],
    subresources: [],
  }
}
