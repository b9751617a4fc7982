// Logs the state of the election without repeating a message, and decides when a failure is serious enough to fail the
// readiness probe.

import { ApiError, messageOf } from '@keelson/contracts'
import { type LocalReplica, otherReplicasIn, type StandbyReason } from './assignment.ts'
import { isHeld, type ObservedLease } from './observer.ts'
import type { PeeringSettings } from './settings.ts'
import { stopwatch } from './time.ts'
import type { PeeringParts } from './types.ts'

export interface ElectionLog {
  seen(view: readonly ObservedLease[], standbyReason: StandbyReason | undefined, hasNoShare: boolean): void
  succeeded(): void
  failed(error: unknown): void
  error(): string | undefined
}

const ADVICE =
  'No handler runs without a Lease: the operator needs get, list, create, patch and delete on leases there. ' +
  "Or choose another namespace with 'peering.namespace', or run one replica with 'standalone: true'."

export function createElectionLog(
  { clock, logger, scope }: PeeringParts,
  self: LocalReplica & PeeringSettings,
): ElectionLog {
  const textOf = (names: readonly string[] | undefined): string => names?.toSorted().join(' ') ?? 'all'
  let lastStandbyText: string | undefined
  let otherScopeReplicas = new Set<string>()
  let failingFor: (() => number) | undefined
  let error: string | undefined

  return {
    seen(view, standbyReason, hasNoShare): void {
      const holders = new Set(
        view.filter((lease) => lease.role === 'shard' && isHeld(lease)).map(({ holder }) => holder),
      )
      const others = [...holders].filter((holder) => holder !== self.identity).join(', ')
      const text = standbyReason?.text ?? (hasNoShare && others ? `the work is with ${others}` : undefined)
      if (text && text !== lastStandbyText) logger.info(`Standing by, as ${text}.`)
      lastStandbyText = text

      const different = otherReplicasIn(view, self).filter((other) => textOf(other.scope) !== textOf(scope))
      for (const other of different.filter(({ name }) => !otherScopeReplicas.has(name))) {
        logger.warn(
          `The replica ${other.holder} serves other namespaces (${textOf(other.scope)}) than this one (${textOf(scope)}), ` +
            "so some objects may go unserved. If the two are meant to work side by side, give each its own 'peering.name'.",
        )
      }
      otherScopeReplicas = new Set(different.map(({ name }) => name))
    },
    succeeded(): void {
      if (error) logger.info('Recovered: the Leases.')
      failingFor = error = undefined
    },
    failed(cause): void {
      failingFor ??= stopwatch(clock)
      const isLasting = cause instanceof ApiError && (cause.isForbidden || cause.isNotFound)
      if (!isLasting && failingFor() < self.renewDeadline) return logger.debug(messageOf(cause))
      const message = isLasting ? `${cause.message} ${ADVICE}` : messageOf(cause)
      if (message !== error) logger.error(`${message} Keelson keeps trying.`)
      error = message
    },
    error: () => error,
  }
}
