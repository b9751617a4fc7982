// Keeps a Kopf operator paused, by an entry in its peering objects that outranks it.
// The entry is left to lapse when we stop: removing it would wake Kopf at each of our restarts.

import { ConfigError, formatDuration, type KopfPeering, messageOf, sleep } from '@keelson/contracts'
import { unless } from './api.ts'
import { judgePeers, LIFETIME, type Verdict } from './kopf-peers.ts'
import { isNamespace, type PeeringSettings } from './settings.ts'
import type { Obstacle } from './share.ts'
import { serverTime, stopwatch } from './time.ts'
import type { PeeringParts } from './types.ts'

export interface KopfPause {
  /** Resolves after the first attempt. */
  readonly started: Promise<void>
  obstacle(): Obstacle | undefined
  error(): string | undefined
  stop(): void
}

const GROUPS = ['kopf.dev', 'zalando.org']
/** We stop well before Kopf may wake. */
const DEADLINE_MS = (LIFETIME * 1000 * 2) / 3

export function keepKopfPaused(
  { request, clock, logger, scope }: PeeringParts,
  options: KopfPeering,
  { name: peering, retryPeriod, renewDeadline }: PeeringSettings,
): KopfPause {
  const namespaces = options.namespaces === 'all' ? undefined : (options.namespaces ?? scope)
  if (namespaces?.some((namespace) => !isNamespace(namespace))) {
    throw new ConfigError(
      "Kopf has a peering object in each namespace, and those cannot be told from a pattern. Name them in fromKopf's 'peering.namespaces'.",
    )
  }
  const own = `keelson:${peering}`
  const plural = namespaces ? 'kopfpeerings' : 'clusterkopfpeerings'
  const period = Math.min(renewDeadline, DEADLINE_MS / 4)
  const stopping = new AbortController()
  const limits = { timeout: period, signal: stopping.signal }
  const started = Promise.withResolvers<void>()
  let paused: { readonly wait: number; readonly elapsed: () => number } | undefined
  let sinceWritten: (() => number) | undefined
  let error: string | undefined
  let hasWarned = false

  async function servedGroups(): Promise<string[]> {
    const answers = await Promise.all(
      GROUPS.map((group) => request({ path: `/apis/${group}/v1`, ...limits }).catch(unless(404))),
    )
    const kindsIn = (body: unknown): { name: string }[] =>
      (body as { resources?: { name: string }[] } | undefined)?.resources ?? []
    return GROUPS.filter((_, index) => kindsIn(answers[index]?.body).some(({ name }) => name === plural))
  }

  async function visit(groups: readonly string[], namespace: string | undefined): Promise<Verdict[]> {
    const verdicts: Verdict[] = []
    for (const group of groups) {
      const path = `/apis/${group}/v1${namespace ? `/namespaces/${namespace}` : ''}/${plural}/${options.name}`
      const response = await request({ path, ...limits }).catch(unless(404))
      if (!response) continue
      const verdict = judgePeers(
        (response.body as { status?: unknown }).status,
        own,
        options,
        serverTime(response, clock),
      )
      const headers = { 'content-type': 'application/merge-patch+json' }
      await request({ method: 'PATCH', path, headers, body: { status: { [own]: verdict.entry } }, ...limits })
      verdicts.push(verdict)
    }
    if (verdicts.length > 0) return verdicts
    throw new ConfigError(
      `There is no ${namespace ? 'KopfPeering' : 'ClusterKopfPeering'} '${options.name}'${namespace ? ` in namespace '${namespace}'` : ''}, ` +
        "so Kopf cannot be paused. Create it, or stop Kopf and remove 'peering' from fromKopf.",
    )
  }

  async function renew(): Promise<void> {
    const elapsed = stopwatch(clock)
    const groups = await servedGroups()
    if (groups.length === 0 && !hasWarned)
      logger.warn(
        `The cluster has no ${plural}, so no Kopf operator is paused. If none runs, remove 'peering' from fromKopf.`,
      )
    hasWarned ||= groups.length === 0
    const places = groups.length === 0 ? [] : (namespaces ?? [undefined])
    const verdicts = (await Promise.all(places.map((namespace) => visit(groups, namespace)))).flat()
    const above = verdicts.find((verdict) => verdict.above)?.above
    if (above) {
      paused = undefined
      throw new ConfigError(
        `The Kopf peer ${above.identity} has the priority ${above.priority}, and is not paused by our ${options.priority}. Raise fromKopf's 'peering.priority'.`,
      )
    }
    if (!paused || verdicts.some(({ isUnbroken }) => !isUnbroken))
      paused = { wait: Math.max(0, ...verdicts.map(({ wait }) => wait)), elapsed: stopwatch(clock) }
    sinceWritten = elapsed
  }

  const isPaused = (): boolean => paused !== undefined && sinceWritten !== undefined && sinceWritten() < DEADLINE_MS

  async function run(): Promise<void> {
    while (!stopping.signal.aborted) {
      try {
        await renew()
        error = undefined
      } catch (cause) {
        if (messageOf(cause) !== error && !stopping.signal.aborted)
          logger.error(`${messageOf(cause)} Keelson keeps trying.`)
        error = messageOf(cause)
      }
      started.resolve()
      await sleep(clock, error ? Math.min(period, retryPeriod) : period, stopping.signal).catch(() => {})
    }
  }

  void run()
  return {
    started: started.promise,
    obstacle(): Obstacle | undefined {
      if (!paused || !isPaused()) return { type: 'kopf', text: 'Kopf may be running' }
      if (paused.elapsed() >= paused.wait) return undefined
      return { type: 'kopf', text: `Kopf has been paused, and its handlers get ${formatDuration(paused.wait)} to end` }
    },
    error: () => (isPaused() ? undefined : error),
    stop: () => stopping.abort(),
  }
}
