// A whole operator for something outside the cluster: it creates a bucket, follows edits, and deletes the bucket.

import { createOperator, defineResource, type Operator, PermanentError, TemporaryError } from 'keelson'
import { z } from 'zod'

export interface Storage {
  /** Returns the bucket's URL. A second call with the same name changes nothing. */
  create(bucket: string, options: { readonly signal: AbortSignal }): Promise<string>
  isAvailable(bucket: string): Promise<boolean>
  usedGb(bucket: string): Promise<number>
  setQuota(bucket: string, gb: number): Promise<void>
  /** Succeeds if the bucket does not exist. */
  delete(bucket: string): Promise<void>
}

export const Bucket = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Bucket',
  ready: true,
  spec: z.object({ quotaGb: z.number().int().min(1) }),
  status: z.object({ url: z.string() }),
})

export function bucketOperator(storage: Storage): Operator {
  const operator = createOperator({ name: 'buckets.example.com' })

  operator.on.create(Bucket, 'provision', async ({ uid, spec, step, patch }) => {
    const url = await step('bucket', ({ signal }) => storage.create(uid, { signal }))
    if (!(await storage.isAvailable(uid))) throw new TemporaryError('The bucket is not available yet.', { delay: '5s' })
    await step('quota', () => storage.setQuota(uid, spec.quotaGb))
    patch.merge({ status: { url } })
  })

  operator.on.update(Bucket, { id: 'resize', field: 'spec.quotaGb' }, async ({ uid, after }) => {
    if (after < (await storage.usedGb(uid))) throw new PermanentError('The bucket holds more than that. Raise quotaGb.')
    await storage.setQuota(uid, after)
  })

  operator.on.delete(Bucket, 'remove', ({ uid }) => storage.delete(uid))

  return operator
}
