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
import { freshResourceOf, type Kind, resourceOf } from './kind.ts'
import { get } from './read.ts'
import { checkCall } from './requests.ts'
import { patch } from './write.ts'

const BACKOFF = { initial: 10, max: 1000 }
const MAX_TRIES = 15

/** Read, modify, write. One request carries the edit, so that it takes effect exactly once. */
export async function update(
  kind: Kind,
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

/** A "no" is checked with the server: if the CRD has gained the subresource since, the status would be dropped silently. */
async function hasStatusSubresource(kind: Kind, options: WriteOptions): Promise<boolean> {
  if ((await resourceOf(kind, options)).subresources.includes('status')) return true
  return (await freshResourceOf(kind, options)).subresources.includes('status')
}
