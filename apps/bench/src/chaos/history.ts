// Replays the ledger to find violations of Keelson's guarantees, and to compute the state of the simulated external
// system. No I/O.

import type { Begin, Entry } from './ledger.ts'

type Rule =
  | 'lost edit'
  | 'skipped cleanup'
  | 'repeat after stored success'
  | 'short wait'
  | 'stale read'
  | 'leaked child'
  | 'wrongly deleted child'
  | 'unrepaired child'
  | 'stuck finalizer'
  | 'two actors'
  | 'not quiet'
  | 'growing memory'
  | 'crash'

export interface Violation {
  readonly rule: Rule
  readonly detail: string
}

export interface History {
  readonly violations: readonly Violation[]
  /** The external resources that have been created and not cleaned up, by the uid of their object. */
  readonly outside: ReadonlyMap<string, { readonly size?: number; readonly color?: number }>
}

interface Call extends Begin {
  /**
   * The process was suspended during this call. Work in flight at that moment cannot be fenced, so an overlap with
   * another replica's call is not a violation.
   */
  isSuspended?: boolean
  isOvertaken?: boolean
}

interface Life {
  readonly open: Set<Call>
  readonly done: Set<string>
  /** The colors that a `recolor` call may legitimately receive as `before`. */
  readonly confirmed: Set<number | undefined>
  version: number
  storedColor?: number
  lastActor?: string
  /**
   * Set if the replica that last acted on the object was suspended, possibly with a write in flight. Such a write
   * cannot be fenced, and can land after another replica has taken over.
   */
  straggler?: { readonly replica: string; hasResumed?: true; landedAt?: number }
}

export function replay(entries: readonly Entry[]): History {
  const violations: Violation[] = []
  const outside = new Map<string, { size?: number; color?: number }>()
  const lives = new Map<string, Life>()
  const calls = new Map<string, Call>()
  const terminating = new Set<string>()
  const keyOfToken = new Map<string, string>()
  const [storedKeys, deleting, justResumed] = [new Set<string>(), new Set<string>(), new Set<string>()]
  const report = (rule: Rule, { handler, call, uid }: Begin, what: string): void =>
    void violations.push({ rule, detail: `the call ${call} of '${handler}' on ${uid} ${what}` })

  function lifeOf(uid: string): Life {
    const life = lives.get(uid) ?? { open: new Set(), done: new Set(), confirmed: new Set(), version: 0 }
    lives.set(uid, life)
    return life
  }

  function reportRepeat(call: Call, what: string): void {
    const { replica, landedAt = 0 } = lifeOf(call.uid).straggler ?? {}
    if (call.replica === replica || call.version >= landedAt) report('repeat after stored success', call, what)
  }

  function begin(call: Call): void {
    const life = lifeOf(call.uid)
    calls.set(call.call, call)
    if (call.isSuspended) {
      call.isOvertaken = life.open.size > 0 || call.version < life.version
      return void life.open.add(call)
    }
    for (const other of life.open) {
      if (other.isSuspended && other.replica !== call.replica) other.isOvertaken = true
      else report('two actors', call, `began during the call ${other.call}`)
    }
    life.open.add(call)
    life.lastActor = call.replica
    if (call.version < life.version) report('stale read', call, `got version ${call.version} after ${life.version}`)
    life.version = Math.max(life.version, call.version)
    if (life.done.has(call.handler)) reportRepeat(call, 'ran again')
    if (call.handler !== 'recolor') return
    const [before = 0, after = 0, stored = 0] = [call.before, call.after, life.storedColor]
    if (after <= stored) reportRepeat(call, `got ${after}, with ${stored} stored`)
    else if (before < stored || (life.confirmed.size > 0 && !life.confirmed.has(before)))
      report('lost edit', call, `got ${before} as 'before', which was not its last success`)
  }

  function end(call: Call, hasSucceeded: boolean): void {
    const life = lifeOf(call.uid)
    life.open.delete(call)
    calls.delete(call.call)
    if (call.handler === 'recolor') life.confirmed.add(call.before).add(hasSucceeded ? call.after : call.before)
  }

  const callsOf = (replica: string): Call[] => [...calls.values()].filter((call) => call.replica === replica)

  function suspend(replica: string): void {
    for (const open of callsOf(replica)) open.isSuspended = true
    for (const life of lives.values()) if (life.lastActor === replica) life.straggler = { replica }
  }

  function resume(replica: string): void {
    justResumed.add(replica)
    for (const { straggler } of lives.values()) if (straggler?.replica === replica) straggler.hasResumed = true
  }

  for (const entry of entries) {
    // A process can also be suspended after Keelson's last check and before a call writes its ledger entry. That entry
    // is then the first that the process writes after it resumes, even before `awake`.
    const wasCaught = 'replica' in entry && justResumed.delete(entry.replica)
    const call = 'call' in entry ? calls.get(entry.call) : undefined
    if (entry.what === 'begin') begin({ ...entry, isSuspended: wasCaught })
    else if (entry.what === 'end' && call) end(call, entry.hasSucceeded)
    else if (entry.what === 'died') for (const open of callsOf(entry.replica)) end(open, false)
    else if (entry.what === 'suspended') suspend(entry.replica)
    else if (entry.what === 'resumed') resume(entry.replica)
    else if (entry.what === 'deleting') deleting.add(entry.uid)
    else if (entry.what === 'woke' && call && entry.early > 0)
      report('short wait', call, `woke ${entry.early} ms early`)
    else if (entry.what === 'warned') {
      // A cleanup may be skipped with a warning, but only if the server did not wait for the finalizer.
      if (terminating.has(entry.uid))
        violations.push({ rule: 'skipped cleanup', detail: `${entry.uid}, which our finalizer held` })
      outside.delete(entry.uid)
    } else if (entry.what === 'step' && call) {
      keyOfToken.set(entry.token, entry.key)
      if (storedKeys.has(entry.key) && !(call.isOvertaken && wasCaught))
        reportRepeat(call, `ran the step with the key ${entry.key} again`)
    } else if (entry.what === 'effect' && call && !call.isOvertaken) {
      const { size = outside.get(call.uid)?.size, color = outside.get(call.uid)?.color } = entry
      if (entry.isGone) outside.delete(call.uid)
      else outside.set(call.uid, { size, color })
    } else if (entry.what === 'stored') {
      const life = lifeOf(entry.uid)
      if (entry.isDeleting) terminating.add(entry.uid)
      if (life.straggler?.hasResumed) life.straggler.landedAt ??= entry.version
      for (const token of entry.tokens) storedKeys.add(keyOfToken.get(token) ?? '')
      for (const handler of entry.done) life.done.add(handler)
      life.storedColor = Math.max(life.storedColor ?? 0, entry.color ?? 0)
    } else if (entry.what === 'child gone') {
      const { uid, name, parent = '' } = entry
      const isDue = !name.endsWith('-copy') && (deleting.has(uid) || deleting.has(parent) || name.endsWith('-extra'))
      if (!isDue) violations.push({ rule: 'wrongly deleted child', detail: `${name}, of ${parent}` })
    }
  }
  return { violations, outside }
}
