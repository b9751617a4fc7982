// Calls the user's probes for /healthz.

import { type Clock, formatDuration, type Logger, messageOf, StopError, stringifyJson } from '@keelson/contracts'

export interface Probe {
  readonly id: string
  readonly timeout: number
  readonly run: (signal: AbortSignal, logger: Logger) => unknown
}

export interface ProbeReport {
  readonly results: Readonly<Record<string, unknown>>
  readonly errors: Readonly<Record<string, string>>
}

export interface Prober {
  ask(): Promise<ProbeReport>
  /** Aborts the calls that are running. */
  close(): void
}

type Answer = { readonly result?: unknown; readonly error?: string }

/**
 * A probe never runs concurrently with itself: overlapping requests share one call. A call that has timed out keeps
 * failing every request until it ends.
 */
export function createProber(probes: readonly Probe[], clock: Clock, parent: Logger): Prober {
  const running = new Map<Probe, { readonly answer: Promise<Answer>; readonly stop: () => void }>()
  const logged = new Map<Probe, string | undefined>()

  function call(probe: Probe): Promise<Answer> {
    const logger = parent.child({ handler: probe.id })
    const controller = new AbortController()
    const { promise: answer, resolve } = Promise.withResolvers<Answer>()
    const logIfChanged = (message: string | undefined): void => {
      if (message && message !== logged.get(probe)) logger.error(`The probe failed: ${message}`)
      logged.set(probe, message)
    }
    const cancel = clock.after(probe.timeout, () => {
      const error = `It gave no answer within ${formatDuration(probe.timeout)}.`
      logIfChanged(error)
      resolve({ error })
      controller.abort(new StopError('timeout', error))
    })
    const stop = (): void => (cancel(), resolve({}), controller.abort(new StopError('shutdown')))
    running.set(probe, { answer, stop })

    void (async () => {
      try {
        const result = await probe.run(controller.signal, logger)
        resolve({ result: result === undefined ? undefined : JSON.parse(stringifyJson(result)) })
        if (!controller.signal.aborted) logIfChanged(undefined)
      } catch (thrown) {
        // The message stays out of the response: anyone who reaches the port can read that, and an error may quote a
        // connection string.
        resolve({ error: 'It failed. The log says why.' })
        if (!controller.signal.aborted) logIfChanged(messageOf(thrown))
      }
      cancel()
      running.delete(probe)
    })()
    return answer
  }

  return {
    async ask(): Promise<ProbeReport> {
      const answers = await Promise.all(
        probes.map(async (probe) => ({ id: probe.id, ...(await (running.get(probe)?.answer ?? call(probe))) })),
      )
      return {
        results: Object.fromEntries(answers.flatMap(({ id, result }) => (result === undefined ? [] : [[id, result]]))),
        errors: Object.fromEntries(answers.flatMap(({ id, error }) => (error === undefined ? [] : [[id, error]]))),
      }
    },
    close: () => running.forEach(({ stop }) => stop()),
  }
}
