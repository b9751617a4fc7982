import { AdmissionError } from '@keelson/contracts'
import { ReviewError } from '@keelson/webhooks'
import * as fc from 'fast-check'
import { createOperator } from 'keelson'
import { damaged, FUZZ, recordingLogger } from 'test-support'
import { expect, test } from 'vitest'
import { reviewOf } from './webhooks.ts'

const metadata = { name: 'w', uid: 'u', labels: { a: 'b' }, annotations: { c: 'd' }, finalizers: ['x/y'] }
const widget = (size) => ({ apiVersion: 'test.example.com/v1', kind: 'Widget', metadata, spec: { size }, status: {} })
const update = reviewOf({ operation: 'UPDATE', namespace: 'n', name: 'w', oldObject: widget(1), object: widget(2) })

test('a damaged review is refused or answered, and never gets past a validator that denies all', async () => {
  const operator = createOperator({ name: 'a.example.com', webhooks: false, logging: { logger: recordingLogger() } })
  operator.on.validate('widgets', 'deny', ({ diff }) => {
    throw new AdmissionError(`${diff.length} changes`)
  })
  operator.on.mutate('widgets', 'mark', ({ patch }) => patch.merge({ metadata: { labels: { marked: 'yes' } } }))
  let denied = 0
  const property = fc.property(damaged(update), async (review) => {
    const [verdict, mutation] = await Promise.all(
      ['/validate/deny', '/mutate/mark'].map((path) =>
        operator.review(path, structuredClone(review)).then(
          ({ response }) => response,
          (error) => (error instanceof ReviewError ? undefined : Promise.reject(error)),
        ),
      ),
    )
    if (verdict) denied++
    expect(verdict?.allowed ?? false).toBe(false)
    expect(mutation?.uid).toBe(verdict && review.request.uid)
  })
  await fc.assert(property, FUZZ)
  expect(denied).toBeGreaterThan(FUZZ.numRuns / 10)
})
