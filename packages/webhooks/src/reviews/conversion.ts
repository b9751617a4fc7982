// Converts objects from one version to another, by way of the hub version.

import { ConfigError, KeelsonError, type Logger, messageOf, type TypedResource } from '@keelson/contracts'
import { applyMergePatch, deepFreeze, isJsonObject, type JsonObject, toJson } from '@keelson/patch'
import { sparingState, STATUS_MEMBER } from '@keelson/progress'
import type { Conversion } from '@keelson/registry'
import type { ReviewOutcome } from './admission.ts'
import type { Deadline } from './deadline.ts'
import type { Body } from './types.ts'

/**
 * The status fields that are carried over in every conversion. They are the same in all versions, and a conversion
 * function that builds a new status would probably forget them.
 */
const SHARED_STATUS = ['conditions', STATUS_MEMBER, 'kopf']

const apiVersionOf = ({ group, version }: TypedResource): string => `${group}/${version}`

export function failure(result: ReviewOutcome['result'], message: string): ReviewOutcome {
  return { result, response: { result: { status: 'Failure', message } } }
}

/**
 * Converts the objects of one review. Never rejects. If one object fails, the whole review fails, because the API
 * server accepts no partial result.
 */
export async function convertAll(
  conversion: Conversion,
  { desired, objects }: { readonly desired: string; readonly objects: readonly Body[] },
  logger: Logger,
  deadline: Deadline,
): Promise<ReviewOutcome> {
  const convertedObjects: Body[] = []
  for (const body of objects) {
    try {
      if (deadline.signal().aborted) break
      convertedObjects.push(await convert(conversion, body, desired))
    } catch (error) {
      const { namespace, name } = body.metadata
      const object = `${conversion.hub.kind} ${namespace ? `${namespace}/` : ''}${name}`
      const isExpected = error instanceof KeelsonError
      logger
        .child({ object })
        .error(`Cannot convert it to ${desired}: ${messageOf(error)}`, isExpected ? undefined : { error })
      return failure(
        'error',
        `Cannot convert ${object} to ${desired}. ${isExpected ? error.message : "The operator's log says why."}`,
      )
    }
  }
  return { result: 'allowed', response: { convertedObjects, result: { status: 'Success' } } }
}

async function convert({ hub, spokes }: Conversion, body: Body, desired: string): Promise<Body> {
  const [from, to] = [body.apiVersion, desired].map((apiVersion) => {
    const spoke = spokes.find(({ resource }) => apiVersionOf(resource) === apiVersion)
    if (spoke ?? apiVersion === apiVersionOf(hub)) return spoke
    throw new ConfigError(`The operator does not know the version ${apiVersion}. Add it to on.convert.`)
  })
  // While it prunes fields for a server-side apply, the API server sends partial objects, which may have no spec.
  if (from === to || body.spec === undefined) return { ...body, apiVersion: desired }
  const central = from ? withContent(body, hub, await from.toHub(body)) : body
  return to ? withContent(central, to.resource, await to.fromHub(central)) : central
}

function withContent(body: Body, target: TypedResource, returned: unknown): Body {
  const given = isJsonObject(returned) ? (toJson(returned) as JsonObject) : undefined
  if (!given) throw new ConfigError(`The conversion to ${target.version} must return an object, such as { spec }.`)
  const { labels, annotations } = isJsonObject(given.metadata) ? given.metadata : ({} as JsonObject)
  const { metadata = {} } = sparingState(toJson({ metadata: { labels, annotations } }) as JsonObject, body)
  const shared = Object.entries(isJsonObject(body.status) ? body.status : {}).filter(([key]) =>
    SHARED_STATUS.includes(key),
  )
  return deepFreeze({
    ...body,
    ...given,
    ...(isJsonObject(given.status) && { status: { ...Object.fromEntries(shared), ...given.status } }),
    apiVersion: apiVersionOf(target),
    kind: body.kind,
    metadata: applyMergePatch(body.metadata, metadata) as unknown as Body['metadata'],
  })
}
