// Runs in the operator's process, and does what the verifying process asks for.

import { flushCompileCache } from 'node:module'
import { setTimeout } from 'node:timers/promises'
import { createClient } from '@keelson/client'
import {
  type Client,
  KeelsonError,
  type Logger,
  messageOf,
  PermanentError,
  StopError,
  systemClock,
  TemporaryError,
  type TypedResource,
} from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { installCrds, internalsOf, isName, loadOperator, type Operator } from '@keelson/operator'
import type { Middleware, Step, StepContext } from '@keelson/registry'
import { pendingIn, unfinishedIn } from '@keelson/runner'
import { crdsOf, isOwn } from '@keelson/schema'
import { movingClock } from '@keelson/testing/internal'
import type { Schema } from '../fuzz/specs.ts'
import type { Answer, Description, Notice, Question, Remote } from './protocol.ts'

const SILENT: Logger = {
  debug(): void {},
  info(): void {},
  warn(): void {},
  error(): void {},
  child: (): Logger => SILENT,
}
const POLL_MS = 100

export function serveParent(): void {
  const [file = '', admin = ''] = process.argv.slice(2)
  const permissions: (() => void)[] = []
  const send = (message: Answer | Notice): void => void process.send?.(message)
  const pause = (notice: Notice): Promise<void> => new Promise((resume) => (permissions.push(resume), send(notice)))
  const remote = Promise.all([loadOperator([file]), createClient({ kubeconfig: admin })]).then(([operator, client]) =>
    remoteOf(operator, client, reporting(send, pause)),
  )
  remote.catch(() => {})
  process.on('disconnect', () => process.exit())
  process.on('message', (question: Question | 'go on') => {
    if (question === 'go on') return permissions.shift()?.()
    const { id, method, args } = question
    remote
      .then((methods) => (methods[method] as (...given: unknown[]) => unknown)(...args))
      // Node.js writes its compile cache at exit, but this process ends by SIGKILL.
      .finally(flushCompileCache)
      .then(
        (value) => send({ id, value }),
        (error: unknown) =>
          send({
            id,
            error: error instanceof KeelsonError ? error.message : ((error as Error).stack ?? messageOf(error)),
          }),
      )
  })
}

/** Tells the parent of each call, and lets it kill the process where work has been done but not recorded. */
function reporting(send: (notice: Notice) => void, pause: (notice: Notice) => Promise<void>): Middleware {
  return async ({ kind, id, context }, next) => {
    const handler = `${kind} ${id}`
    const pausing = (step: Step, prefix: string): Step =>
      ((idOrOptions: string | { readonly id: string }, work: (given: StepContext) => unknown) => {
        const name = prefix + (typeof idOrOptions === 'string' ? idOrOptions : idOrOptions.id)
        return step(idOrOptions, async (given) => {
          const result = await work({ ...given, step: pausing(given.step, `${name}/`) })
          await pause({ type: 'worked', handler, step: name })
          return result
        })
      }) as Step
    const { step } = context as { readonly step?: Step }
    if (step) Object.assign(context, { step: pausing(step, '') })
    send({ type: 'began', handler })
    try {
      await next()
    } catch (error) {
      const isDeliberate = [PermanentError, TemporaryError, StopError].some((type) => error instanceof type)
      const place = /file:\/\/(?!\S*(?:node_modules|keelson\/dist))([^\s)]+)/.exec(
        String((error as Error | undefined)?.stack),
      )?.[1]
      send({ type: 'threw', handler, isDeliberate, message: messageOf(error) + (place ? ` (at ${place})` : '') })
      throw error
    }
    if (step ?? kind === 'reconcile') await pause({ type: 'worked', handler })
  }
}

function remoteOf(operator: Operator, admin: Client, middleware: Middleware): Remote {
  const { registry, settings, manager } = internalsOf(operator)
  const { cache, config, monitoring, wantsSigning } = settings()
  const clock = movingClock(systemClock)
  const handled = registry.handlers.filter(({ kind }) => kind !== 'index')
  // No Kopf operator runs here to be paused, and a Lease would have to expire after every kill.
  if (config.migrate) Object.assign(config.migrate, { peering: undefined })
  // A login may name the user's own cluster.
  ;(registry.logins as unknown[]).length = 0

  return {
    async install(): Promise<Description> {
      await installCrds(admin, operator.resources)
      const own = [...new Set(handled.flatMap(({ typed }) => (typed && isOwn(typed) ? typed : [])))]
      return {
        name: operator.name,
        namespace: cache.namespaces?.find(isName) ?? 'default',
        hasWebhooks: registry.admissions.length + registry.conversions.length > 0,
        handlers: handled.map(({ kind, id }) => `${kind} ${id}`),
        kinds: own.map((resource) => ({
          apiVersion: `${resource.group}/${resource.version}`,
          kind: resource.kind,
          isNamespaced: resource.scope === 'Namespaced',
          schema: specSchemaOf(resource),
        })),
      }
    },
    async start({ kubeconfig, role, ahead }): Promise<void> {
      if (role === 'handlers') registry.observe(middleware)
      else
        (registry.handlers as unknown[]).splice(
          0,
          Infinity,
          ...registry.handlers.filter(({ kind }) => kind === 'index'),
        )
      clock.advance(ahead)
      await operator.start({
        kubeconfig,
        context: 'keelson-local',
        clock,
        standalone: true,
        logging: { logger: SILENT },
        shutdownGrace: '5s',
        watching: { maxBackoff: '200ms' },
        monitoring: monitoring.port === undefined ? {} : { address: '127.0.0.1', port: 0 },
        webhooks: role === 'webhooks' && { host: '127.0.0.1', port: 0, managed: true, persistent: false },
        ...(wantsSigning && { signing: { keys: 'a-key-for-keelson-verify-only' } }),
      })
    },
    async poll(ignoresLag): ReturnType<Remote['poll']> {
      const running = manager()
      if (!running) throw new KeelsonError('The operator has stopped by itself.')
      for (const deadline = performance.now() + POLL_MS; ; await setTimeout(5)) {
        const pending = await pendingIn(running, admin, { retries: false })
        const busy = pending.filter((reason) => !(ignoresLag && reason.endsWith(' is behind')))
        if (busy.length === 0 || performance.now() > deadline)
          return { busy, unfinished: unfinishedIn(running, operator.name) }
      }
    },
    advance: async (ms) => clock.advance(ms),
    stop: () => operator.stop(),
  }
}

function specSchemaOf(resource: TypedResource): Schema | undefined {
  const [version] = valueAt(crdsOf([resource])[0], 'spec.versions') as unknown[]
  return valueAt(version, 'schema.openAPIV3Schema.properties.spec') as Schema | undefined
}
