import type { RunningDaemon } from '@keelson/causation'
import type { StopReason } from '@keelson/contracts'
import type { Term } from '@keelson/peering'
import type { PlannedHandler } from '@keelson/registry'

export interface Daemon extends RunningDaemon {
  /** The uid of the object that the daemon was started for. */
  readonly uid: string
  readonly term: Term
  /** The daemon has ignored its signal for too long, and nothing waits for it any more. */
  readonly isAbandoned: boolean
  /** Resolves when the daemon has ended or has been abandoned. */
  readonly over: Promise<void>
  /** Resolves when the user's code has returned. */
  readonly ended: Promise<unknown>
  stop(reason: StopReason): void
  /** Cancels the daemon's timers, so that they do not keep the process alive. */
  cancelTimeouts(): void
}

const NONE: readonly never[] = []

/** Owns the daemons that run under one name. Some may belong to a deleted object that had the same name. */
export class RunningDaemons {
  #all: readonly Daemon[] = NONE

  get all(): readonly Daemon[] {
    return this.#all
  }

  /** Adds a daemon, and returns the function that removes it. */
  add(daemon: Daemon): () => void {
    this.#all = [...this.#all, daemon]
    return () => void (this.#all = this.#all.filter((other) => other !== daemon))
  }

  /** Returns the object's daemons that are still waited for. */
  runningFor(uid: string): readonly Daemon[] {
    return this.#all.filter((daemon) => daemon.uid === uid && !daemon.isAbandoned)
  }

  /**
   * Returns the handlers that must not start a daemon for this object yet. A daemon never runs beside itself, even when
   * abandoned. The daemon of a successor waits for its predecessor's only until that has been abandoned.
   */
  lingeringFor(uid: string): readonly PlannedHandler[] {
    return this.#all
      .filter((daemon) => (daemon.uid === uid ? daemon.isAbandoned : !daemon.isAbandoned))
      .map(({ handler }) => handler)
  }

  /** Asks the object's daemons to stop, or only the one of `handler`. */
  stop(uid: string, reason: StopReason, handler?: PlannedHandler): void {
    for (const daemon of this.#all)
      if (daemon.uid === uid && daemon.handler === (handler ?? daemon.handler)) daemon.stop(reason)
  }
}
