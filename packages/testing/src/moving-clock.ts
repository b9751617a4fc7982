import type { Clock } from '@keelson/contracts'

export interface MovingClock extends Clock {
  /** Lets this much time pass at once. The timers that fall due are called before this returns. */
  advance(ms: number): void
}

interface Timer {
  readonly at: number
  readonly callback: () => void
  cancel: () => void
}

/** Returns a clock that runs as `base` does, and that can also jump ahead of it. */
export function movingClock(base: Clock): MovingClock {
  const timers = new Set<Timer>()
  let offset = 0
  /** Each jump, with the real second in which it was made. The API server's timestamps are whole seconds. */
  const jumps: { readonly second: number; readonly offset: number }[] = []
  const steady = (): number => (base.steady?.() ?? base.now()) + offset
  const fire = (timer: Timer): void => {
    if (timers.delete(timer)) timer.callback()
  }
  return {
    real: base.real ?? base,
    fromReal: (time) => time + (jumps.findLast(({ second }) => second * 1000 <= time)?.offset ?? 0),
    now: () => base.now() + offset,
    steady,
    after(ms, callback): () => void {
      const timer: Timer = { at: steady() + ms, callback, cancel: base.after(ms, () => fire(timer)) }
      timers.add(timer)
      return () => {
        if (timers.delete(timer)) timer.cancel()
      }
    },
    advance(ms): void {
      offset += ms
      jumps.push({ second: Math.floor(base.now() / 1000), offset })
      for (const timer of [...timers].toSorted((left, right) => left.at - right.at)) {
        if (!timers.has(timer)) continue
        timer.cancel()
        if (timer.at <= steady()) fire(timer)
        else timer.cancel = base.after(timer.at - steady(), () => fire(timer))
      }
    },
  }
}
