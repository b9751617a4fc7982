// Supplies the sync loop's interfaces with stubs, so that its order of work can be tested without a cluster. The stub
// accepts every write. What the API server does with a write is left to the cluster tests.

import { applyMergePatch } from '@keelson/patch'
import { annotationStorage } from '@keelson/progress'
import { createRegistry } from '@keelson/registry'
import { manualClock, recordingLogger } from 'test-support'
import { ConditionFacts } from '../src/model/condition-facts.ts'
import { Contention } from '../src/model/contention.ts'
import { Memos } from '../src/model/memos.ts'
import { Warnings } from '../src/model/served-kind.ts'
import { TrackedObject } from '../src/model/tracked-object.ts'
import { createLimiter } from '../src/queue/limiter.ts'
import { syncObject } from '../src/sync/sync.ts'

export const NAME = 'operator.example.com'
const resource = {
  group: 'example.com',
  version: 'v1',
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  plural: 'widgets',
}

export function stubbed(register = () => {}, overrides = {}) {
  const registry = createRegistry()
  /** The calls and the writes, in order. */
  const trace = []
  register(registry.on, trace)
  const stopping = new AbortController()
  const stub = {
    trace,
    stopping,
    enqueued: 0,
    /** The errors that the next writes fail with. */
    failures: [],
    body: {
      apiVersion: resource.apiVersion,
      kind: resource.kind,
      metadata: { name: 'w', uid: 'u', resourceVersion: '1' },
    },
    edit: (patch) => (stub.body = applyMergePatch(stub.body, patch)),
    sync: () => syncObject(context, object),
  }
  const endpoint = (part) => ({
    async patch(_, patch) {
      if (stub.failures.length > 0) throw stub.failures.shift()
      trace.push(`write ${part}`)
      stub.edit(patch)
      return stub.edit({ metadata: { resourceVersion: String(Number(stub.body.metadata.resourceVersion) + 1) } })
    },
  })
  const kind = {
    resource,
    handlers: registry.handlers,
    schemas: [],
    formerStorages: [],
    storage: annotationStorage(NAME, resource),
    queues: { syncs: { controller: 'widgets' } },
    objects: { get: () => stub.body },
    api: { describe: async () => ({ subresources: ['status'] }), find: async () => stub.body },
    contention: new Contention(),
    memos: new Memos({}),
    warnings: new Warnings(),
    conditions: new ConditionFacts(registry.handlers),
  }
  const enqueue = (tracked) => (tracked.markDirty(), stub.enqueued++)
  const context = {
    name: NAME,
    run: 'run',
    lifecycle: 'all-at-once',
    clock: manualClock(),
    random: () => 0,
    logger: recordingLogger(),
    redact: (text) => text,
    stopping: stopping.signal,
    fence: { closed: new AbortController().signal, check() {} },
    endpointsOf: () => ({ object: endpoint('object'), status: endpoint('status') }),
    limiter: createLimiter((holder) => holder === object && enqueue(holder)),
    enqueue,
    ...overrides,
  }
  const object = new TrackedObject({ kind, name: 'w' })
  return Object.assign(stub, { context, kind, object, clock: context.clock, logger: context.logger })
}
