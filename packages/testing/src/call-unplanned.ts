// Calls the handlers that run outside the syncs: event handlers, and validate and mutate handlers.

import { createPatch } from '@keelson/patch'
import type { AdmissionHandler, Handler } from '@keelson/registry'
import { invokeEvent } from '@keelson/runner'
import { type AdmissionCall, invokeAdmission } from '@keelson/webhooks'
import type { Called, CallSetup } from './call-setup.ts'
import type { Body } from './fake-objects.ts'

export async function callEvent({ config, object, old, tools }: CallSetup, handler: Handler<'event'>): Promise<Called> {
  const patch = createPatch()
  const event = { type: old ? 'MODIFIED' : 'ADDED', initial: false, object: object.body as Body } as const
  const { resource, memo } = object
  const ending = await invokeEvent(config.clock, handler, { event, resource, memo, patch, tools: () => tools }).ending
  if (ending.type === 'returned') return { outcome: ending.value ? 'success' : 'skipped', patches: [patch] }
  return { outcome: 'failed', error: ending.thrown, patches: ending.type === 'threw' ? [patch] : [] }
}

export async function callAdmission(setup: CallSetup, handler: AdmissionHandler): Promise<Called> {
  const {
    config: { clock },
    options,
    object,
    old,
    tools,
  } = setup
  const { resource, name, namespace, memo } = object
  const { operation = old ? 'UPDATE' : 'CREATE' } = options
  const body = object.body as Body
  const { signal } = new AbortController()
  const call: AdmissionCall = {
    resource,
    caller: {},
    deadline: { began: clock.now(), signal: () => signal },
    request: {
      ...resource,
      operation,
      name,
      namespace,
      subresource: handler.subresource === '*' ? undefined : handler.subresource,
      userInfo: { username: 'test', groups: [], ...options.userInfo },
      dryRun: false,
      before: operation === 'DELETE' ? body : old,
      after: operation === 'DELETE' ? undefined : body,
    },
    parts: {
      clock,
      logger: { ...tools.logger, child: () => tools.logger },
      client: tools.client,
      finalizers: [],
      stateRemovals: () => [],
      serves: () => true,
      memoOf: () => memo,
      cacheFor: () => tools.cache,
    },
  }
  const warnings: string[] = []
  try {
    const called = await invokeAdmission(call, handler, (message) => void warnings.push(message))
    return { outcome: called ? 'success' : 'skipped', warnings, patches: called?.patch && [called.patch] }
  } catch (error) {
    return { outcome: 'denied', error, warnings }
  }
}
