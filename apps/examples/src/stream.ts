// A daemon that reads a stream, and opens it again when the spec changes.

import type { Operator } from 'keelson'
import { Site } from './site.ts'

export function register(
  operator: Operator,
  visitorsOf: (host: string, signal: AbortSignal) => AsyncIterable<number>,
): void {
  const edits = new Map<string, AbortController>()

  operator.on.daemon(Site, 'follow', async ({ uid, spec, patch, stopping }) => {
    while (!stopping.aborted) {
      const edit = new AbortController()
      edits.set(uid, edit)
      try {
        for await (const visitors of visitorsOf(spec.host, AbortSignal.any([stopping, edit.signal])))
          patch.merge({ status: { visitors } })
      } catch (error) {
        if (!edit.signal.aborted) throw error
      } finally {
        edits.delete(uid)
      }
    }
  })
  operator.on.update(Site, { id: 'reopen', field: 'spec' }, ({ uid }) => edits.get(uid)?.abort())
}
