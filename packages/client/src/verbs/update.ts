import { ApiError, backoffDelay, ConfigError, sleep, type Target, type WriteOptions } from '@keelson/contracts'
import { createMergePatch, guardPatch, type JsonObject, type KubeObject, splitPatch, toJson } from '@keelson/patch'
import type { Kind } from './kind.ts'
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
  const statusSubresource = (await kind.discovery.find(kind.selector)).subresources.includes('status')
  for (let tries = 1; ; tries++) {
    const current = await get(kind, target, { namespace, signal, timeout })
    const draft = toJson(current) as unknown as KubeObject
    await edit(draft)
    const { object, status } = splitPatch(createMergePatch(current, draft) as JsonObject, { statusSubresource })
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
