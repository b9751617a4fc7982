// Keeps a Kopf operator paused, by writing an entry with a higher priority into its peering objects.
// When we stop, the entry is left to expire. Removing it would resume Kopf at each of our restarts.

import { ConfigError, formatDuration, type KopfPeering, messageOf, sleep } from '@keelson/contracts'
import { ignoreCodes } from './api.ts'
import type { StandbyReason } from './assignment.ts'
import { assessPeers, LIFETIME, type PeerAssessment } from './kopf-peers.ts'
import { isNamespace, type PeeringSettings } from './settings.ts'
import { serverTime, stopwatch } from './time.ts'
import type { PeeringParts } from './types.ts'

export interface KopfPause {
  /** Resolves after the first attempt to write our entry. */
  readonly started: Promise<void>
  standbyReason(): StandbyReason | undefined
  error(): string | undefined
  stop(): void
}

const GROUPS = ['kopf.dev', 'zalando.org']
/** If our entry is not renewed for this long, we stop acting. That is well before it expires and Kopf resumes. */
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
      GROUPS.map((group) => request({ path: `/apis/${group}/v1`, ...limits }).catch(ignoreCodes(404))),
    )
    const kindsIn = (body: unknown): { name: string }[] =>
      (body as { resources?: { name: string }[] } | undefined)?.resources ?? []
    return GROUPS.filter((_, index) => kindsIn(answers[index]?.body).some(({ name }) => name === plural))
  }

  async function writeEntries(groups: readonly string[], namespace: string | undefined): Promise<PeerAssessment[]> {
    const assessments: PeerAssessment[] = []
    for (const group of groups) {
      const path = `/apis/${group}/v1${namespace ? `/namespaces/${namespace}` : ''}/${plural}/${options.name}`
      const response = await request({ path, ...limits }).catch(ignoreCodes(404))
      if (!response) continue
      const assessment = assessPeers(
        (response.body as { status?: unknown }).status,
        own,
        options,
        serverTime(response, clock),
      )
      const headers = { 'content-type': 'application/merge-patch+json' }
      await request({ method: 'PATCH', path, headers, body: { status: { [own]: assessment.entry } }, ...limits })
      assessments.push(assessment)
    }
    if (assessments.length > 0) return assessments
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
    const assessments = (await Promise.all(places.map((namespace) => writeEntries(groups, namespace)))).flat()
    const higherPeer = assessments.find((assessment) => assessment.higherPeer)?.higherPeer
    if (higherPeer) {
      paused = undefined
      throw new ConfigError(
        `The Kopf peer ${higherPeer.identity} has the priority ${higherPeer.priority}, and is not paused by our ${options.priority}. Raise fromKopf's 'peering.priority'.`,
      )
    }
    if (!paused || assessments.some(({ wasStillPaused }) => !wasStillPaused))
      paused = { wait: Math.max(0, ...assessments.map(({ wait }) => wait)), elapsed: stopwatch(clock) }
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
    standbyReason(): StandbyReason | undefined {
      if (!paused || !isPaused()) return { type: 'kopf', text: 'Kopf may be running' }
      if (paused.elapsed() >= paused.wait) return undefined
      return { type: 'kopf', text: `Kopf has been paused, and its handlers get ${formatDuration(paused.wait)} to end` }
    },
    error: () => (isPaused() ? undefined : error),
    stop: () => stopping.abort(),
  }
}
