import { ApiError, backoffDelay, ConfigError, sleep, type Target, type WriteOptions } from '@keelson/contracts'
import {
  createMergePatch,
  guardPatch,
  isJsonObject,
  type JsonObject,
  type KubeObject,
  splitPatch,
  toJson,
} from '@keelson/patch'
import { freshResourceOf, type KindContext, resourceOf } from './kind.ts'
import { get } from './read.ts'
import { checkCall } from './requests.ts'
import { patch } from './write.ts'

const BACKOFF = { initial: 10, max: 1000 }
const MAX_TRIES = 15

/** Reads an object, edits it and writes it back. The edit is sent in one request, so it takes effect exactly once. */
export async function update(
  kind: KindContext,
  target: Target,
  edit: (body: KubeObject) => unknown,
  options: WriteOptions = {},
): Promise<KubeObject> {
  checkCall('update', options)
  const { namespace, signal, timeout } = options
  const inPlace = 'update needs a function that changes the body in place.'
  if (typeof edit !== 'function') throw new ConfigError(inPlace)
  for (let tries = 1; ; tries++) {
    const current = await get(kind, target, { namespace, signal, timeout })
    const draft = toJson(current) as unknown as KubeObject
    const returned = await edit(draft)
    if (returned !== draft && isJsonObject(returned) && returned.metadata && returned.kind) {
      throw new ConfigError(`${inPlace} It returned a new one, which would not be written.`)
    }
    const edits = createMergePatch(current, draft) as JsonObject
    const statusSubresource = edits.status !== undefined && (await hasStatusSubresource(kind, options))
    const { object, status } = splitPatch(edits, { statusSubresource })
    if (object && status) {
      throw new ConfigError(`The status of a ${current.kind} is written apart from the rest. Edit them in two updates.`)
    }
    const change = object ?? status
    if (!change) return current
    try {
      return await patch({ ...kind, subresource: status && 'status' }, current, guardPatch(change, current), options)
    } catch (error) {
      if (!(error instanceof ApiError && error.isConflict) || tries === MAX_TRIES) throw error
      await sleep(kind.clock, backoffDelay(BACKOFF, tries, 0) * Math.random(), signal)
    }
  }
}

/**
 * Whether the kind has a status subresource. If cached discovery says no, discovery is refreshed. The CRD may have
 * gained the subresource since, and the server would then silently drop a status sent to the main endpoint.
 */
async function hasStatusSubresource(kind: KindContext, options: WriteOptions): Promise<boolean> {
  if ((await resourceOf(kind, options)).subresources.includes('status')) return true
  return (await freshResourceOf(kind, options)).subresources.includes('status')
}
