// What a replica logs of its peering, each thing once; and when its failures are worth failing readiness for.

import { ApiError, messageOf } from '@keelson/contracts'
import { isHeld, type Seen } from './observer.ts'
import type { PeeringSettings } from './settings.ts'
import { type Obstacle, othersIn, type Self } from './share.ts'
import { stopwatch } from './time.ts'
import type { PeeringParts } from './types.ts'

export interface News {
  seen(view: readonly Seen[], obstacle: Obstacle | undefined, hasNoShare: boolean): void
  succeeded(): void
  failed(error: unknown): void
  error(): string | undefined
}

const ADVICE =
  'No handler runs without a Lease: the operator needs get, list, create, patch and delete on leases there. ' +
  "Or choose another namespace with 'peering.namespace', or run one replica with 'standalone: true'."

export function createNews({ clock, logger, scope }: PeeringParts, self: Self & PeeringSettings): News {
  const textOf = (names: readonly string[] | undefined): string => names?.toSorted().join(' ') ?? 'all'
  let standing: string | undefined
  let strangers = new Set<string>()
  let failingFor: (() => number) | undefined
  let error: string | undefined

  return {
    seen(view, obstacle, hasNoShare): void {
      const holders = new Set(
        view.filter((lease) => lease.role === 'shard' && isHeld(lease)).map(({ holder }) => holder),
      )
      const others = [...holders].filter((holder) => holder !== self.identity).join(', ')
      const text = obstacle?.text ?? (hasNoShare && others ? `the work is with ${others}` : undefined)
      if (text && text !== standing) logger.info(`Standing by, as ${text}.`)
      standing = text

      const different = othersIn(view, self).filter((other) => textOf(other.scope) !== textOf(scope))
      for (const other of different.filter(({ name }) => !strangers.has(name))) {
        logger.warn(
          `The replica ${other.holder} serves other namespaces (${textOf(other.scope)}) than this one (${textOf(scope)}), ` +
            "so some objects may go unserved. If the two are meant to work side by side, give each its own 'peering.name'.",
        )
      }
      strangers = new Set(different.map(({ name }) => name))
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
