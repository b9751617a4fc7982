export interface Backoff {
  readonly initial: number
  readonly max: number
}

/**
 * The wait after the nth failure in a row: it doubles up to `max`, unless it is a fixed number.
 * `random`, from 0 to 1, shortens it by up to a fifth, so that those who failed together do not retry together.
 */
export function backoffDelay(backoff: Backoff | number, failures: number, random: number): number {
  if (typeof backoff === 'number') return backoff
  const { initial, max } = backoff
  return Math.round(Math.min(max, initial * 2 ** Math.min(failures - 1, 50)) * (1 - random / 5))
}
