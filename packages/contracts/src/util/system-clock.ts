import type { Clock } from '../ports/clock.ts'

// The longest delay that setTimeout supports. Node fires a timer with a longer delay at once.
const MAX_TIMER_MS = 2 ** 31 - 1

export const systemClock: Clock = {
  now: () => Date.now(),
  steady: () => performance.now(),
  after(ms, callback) {
    let timer: NodeJS.Timeout
    const wait = (left: number): void => {
      timer = left > MAX_TIMER_MS ? setTimeout(wait, MAX_TIMER_MS, left - MAX_TIMER_MS) : setTimeout(callback, left)
    }
    wait(Math.max(0, ms))
    return () => clearTimeout(timer)
  },
}
