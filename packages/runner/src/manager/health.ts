// What an operator says about its health, to its own program and to the kubelet's probes.

import type { WatchHealth } from '@keelson/cache'
import type { PeeringStatus } from '@keelson/peering'
import type { WebhookStatus } from '@keelson/webhooks'

/** What `operator.health()` returns: whether the operator is ready, and if not, why. */
export interface Health {
  /** The operator is running, and has no problem. A standby is ready. */
  readonly ready: boolean
  /** Why the operator is not ready, in the words that /readyz uses. */
  readonly problems: readonly string[]
  /** The state of each watch. */
  readonly watches: readonly WatchHealth[]
  /** Undefined while the operator is not running. */
  readonly peering: PeeringStatus | undefined
  /** Undefined unless the built-in server is running. */
  readonly webhooks: Pick<WebhookStatus, 'url' | 'ca'> | undefined
  /** The ports that the operator listens on. */
  readonly ports: { readonly monitoring?: number; readonly webhooks?: number }
}

export type Phase = 'starting' | 'running' | 'stopping' | 'stopped'

export interface HealthInput {
  readonly phase: Phase
  readonly watches?: readonly WatchHealth[]
  /** Conflicts between handlers that showed only when their kind was installed. */
  readonly conflicts?: Iterable<string>
  readonly peering?: PeeringStatus
  readonly webhooks?: WebhookStatus
  readonly monitoringPort?: number
}

/** A watch that is starting or down must not keep a replica out of the webhooks' Service: it may be waiting for a conversion. */
export function webhookProblemsOf({ phase, webhooks }: HealthInput): string[] {
  const isServing = phase === 'running' || (phase === 'starting' && webhooks !== undefined)
  return [isServing ? [] : `The operator is ${phase}.`, webhooks?.certificateError ?? []].flat()
}

export function healthOf(healthInput: HealthInput): Health {
  const { phase, watches = [], conflicts = [], peering, webhooks, monitoringPort } = healthInput
  const down = watches
    .filter(({ state }) => state === 'failing')
    .map(
      ({ resource, namespace, error }) =>
        `The watch on ${resource}${namespace ? ` in namespace '${namespace}'` : ''} is down. ${error}`,
    )
  const problems = [
    phase === 'running' ? [] : `The operator is ${phase}.`,
    webhooks?.certificateError ?? [],
    down,
    [...conflicts],
    peering?.error ?? [],
    webhooks?.registrationError ?? [],
  ].flat()
  return {
    ready: problems.length === 0,
    problems,
    watches,
    peering,
    webhooks: webhooks && { url: webhooks.url, ca: webhooks.ca },
    ports: { monitoring: monitoringPort, webhooks: webhooks?.port },
  }
}
