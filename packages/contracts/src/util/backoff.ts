export interface Backoff {
  readonly initial: number
  readonly max: number
}

/**
 * Returns the delay after `failures` consecutive failures. The delay starts at `initial` and doubles up to `max`. If
 * `backoff` is a number, that number is the delay, with no jitter.
 *
 * `random`, from 0 to 1, is the jitter. It shortens the delay by up to a fifth, so that callers that failed together do
 * not retry together.
 */
export function backoffDelay(backoff: Backoff | number, failures: number, random: number): number {
  if (typeof backoff === 'number') return backoff
  const { initial, max } = backoff
  return Math.round(Math.min(max, initial * 2 ** Math.min(failures - 1, 50)) * (1 - random / 5))
}
