/** Limits the calls that share a concurrency key. A holder that is refused waits in line, and is notified in its turn. */
export interface Limiter<Holder> {
  /** Returns the function that releases the key, or undefined if the holder must wait. */
  readonly acquire: (holder: Holder, key: string, limit: number) => (() => void) | undefined
  /** Takes the holder out of the line that it is in, if any. */
  withdraw(holder: Holder): void
}

interface Line<Holder> {
  readonly key: string
  running: number
  /** The holders in the order of arrival, each with its own limit. */
  readonly waiting: Map<Holder, number>
}

export function createLimiter<Holder>(notify: (holder: Holder) => void): Limiter<Holder> {
  const lines = new Map<string, Line<Holder>>()
  const lineOf = new Map<Holder, Line<Holder>>()

  /** Returns the holders at the head of the line for whom there is room. Nobody overtakes a holder that must still wait. */
  function admitted({ running, waiting }: Line<Holder>): Holder[] {
    const holders: Holder[] = []
    for (const [holder, limit] of waiting) {
      if (running + holders.length >= limit) break
      holders.push(holder)
    }
    return holders
  }

  function moveOn(line: Line<Holder>): void {
    if (line.running === 0 && line.waiting.size === 0) lines.delete(line.key)
    for (const holder of admitted(line)) notify(holder)
  }

  function withdraw(holder: Holder): void {
    const line = lineOf.get(holder)
    if (!line) return
    lineOf.delete(holder)
    line.waiting.delete(holder)
    moveOn(line)
  }

  return {
    withdraw,
    acquire(holder, key, limit): (() => void) | undefined {
      if (lineOf.get(holder)?.key !== key) withdraw(holder)
      const line = lines.get(key) ?? { key, running: 0, waiting: new Map<Holder, number>() }
      lines.set(key, line)
      lineOf.set(holder, line)
      line.waiting.set(holder, limit)
      if (!admitted(line).includes(holder)) return undefined
      line.running++
      withdraw(holder)
      return () => {
        line.running--
        moveOn(line)
      }
    },
  }
}
