// What the status of a Kopf peering object says, and the entry that we put there. No I/O.

import type { KopfPeering } from '@keelson/contracts'

/** In seconds, as Kopf's own default. */
export const LIFETIME = 60

export interface Verdict {
  /** Ours. Kopf ignores `since`, from which all our replicas count the same wait. */
  readonly entry: { priority: number; lifetime: number; lastseen: string; since: string | null }
  /** A Kopf operator that our entry does not pause. */
  readonly above: { readonly identity: string; readonly priority: number } | undefined
  /** How much longer Kopf's handlers may be running. */
  readonly wait: number
  /** Our entry was alive already, so Kopf has had no chance to wake. */
  readonly isUnbroken: boolean
}

/** `now` is the server's time, cut to the second. */
export function judgePeers(status: unknown, own: string, { priority, wait }: KopfPeering, now: number): Verdict {
  const alive = Object.entries(Object(status) as Record<string, unknown>).flatMap(([identity, value]) => {
    const peer = Object(value) as Record<string, unknown>
    const lastSeen = timeOf(peer.lastseen) ?? now
    const isAlive = lastSeen + Number(peer.lifetime ?? LIFETIME) * 1000 > now
    return isAlive ? { identity, priority: Number(peer.priority ?? 0), since: timeOf(peer.since) } : []
  })
  const kopfs = alive.filter(({ identity }) => identity !== own)
  const above = kopfs.find((peer) => peer.priority > priority)
  const earlier = alive.find(({ identity }) => identity === own)?.since
  const since = earlier ?? now + 1000
  return {
    entry: { priority, lifetime: LIFETIME, lastseen: textOf(now), since: above ? null : textOf(since) },
    above,
    wait: kopfs.length > 0 ? Math.max(0, Math.min(wait, since + wait - now)) : 0,
    isUnbroken: earlier !== undefined,
  }
}

/** Kopf takes a time with no zone for UTC. */
function timeOf(text: unknown): number | undefined {
  return typeof text === 'string'
    ? Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`) || undefined
    : undefined
}

function textOf(ms: number): string {
  return new Date(ms).toISOString().replace('Z', '000+00:00')
}
