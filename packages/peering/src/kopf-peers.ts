// Reads the peers in the status of a Kopf peering object, and computes the entry that we add there. No I/O.

import type { KopfPeering } from '@keelson/contracts'

/** How long a peer's entry stays valid, in seconds. This is also Kopf's default. */
export const LIFETIME = 60

export interface PeerAssessment {
  /**
   * The entry to write for ourselves. Kopf ignores `since`: it is there so that all our replicas count the wait from
   * the same moment.
   */
  readonly entry: { priority: number; lifetime: number; lastseen: string; since: string | null }
  /** A Kopf operator with a higher priority than ours, which our entry therefore does not pause. */
  readonly higherPeer: { readonly identity: string; readonly priority: number } | undefined
  /** How much longer Kopf's handlers may be running. */
  readonly wait: number
  /** True if our previous entry was still valid, so that Kopf has had no chance to resume. */
  readonly wasStillPaused: boolean
}

/** `now` is the API server's time, rounded down to the second. */
export function assessPeers(
  status: unknown,
  own: string,
  { priority, wait }: KopfPeering,
  now: number,
): PeerAssessment {
  const alive = Object.entries(Object(status) as Record<string, unknown>).flatMap(([identity, value]) => {
    const peer = Object(value) as Record<string, unknown>
    const lastSeen = timeOf(peer.lastseen) ?? now
    const isAlive = lastSeen + Number(peer.lifetime ?? LIFETIME) * 1000 > now
    return isAlive ? { identity, priority: Number(peer.priority ?? 0), since: timeOf(peer.since) } : []
  })
  const kopfs = alive.filter(({ identity }) => identity !== own)
  const higherPeer = kopfs.find((peer) => peer.priority > priority)
  const earlier = alive.find(({ identity }) => identity === own)?.since
  const since = earlier ?? now + 1000
  return {
    entry: { priority, lifetime: LIFETIME, lastseen: textOf(now), since: higherPeer ? null : textOf(since) },
    higherPeer,
    wait: kopfs.length > 0 ? Math.max(0, Math.min(wait, since + wait - now)) : 0,
    wasStillPaused: earlier !== undefined,
  }
}

/** Kopf reads a timestamp without a time zone as UTC. */
function timeOf(text: unknown): number | undefined {
  return typeof text === 'string'
    ? Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`) || undefined
    : undefined
}

function textOf(ms: number): string {
  return new Date(ms).toISOString().replace('Z', '000+00:00')
}
