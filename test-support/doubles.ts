import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { inspect } from 'node:util'
import { onTestFinished } from 'vitest'

/** Returns a logger that records each line as `level message fields`. */
export function recordingLogger(lines = [], bound = {}) {
  const write = (level) => (message, fields) =>
    void lines.push(`${level} ${message} ${inspect({ ...bound, ...fields }, { depth: 9, breakLength: Infinity })}`)
  return {
    lines,
    at: (level) => lines.filter((line) => line.startsWith(level)),
    debug: write('debug'),
    info: write('info'),
    warn: write('warn'),
    error: write('error'),
    child: (fields) => recordingLogger(lines, { ...bound, ...fields }),
  }
}

/** Returns a fake clock that moves only when the test advances it. */
export function manualClock(start = 0) {
  let now = start
  const timers = new Set()
  return {
    now: () => now,
    after(ms, callback) {
      const timer = { at: now + ms, callback }
      timers.add(timer)
      return () => void timers.delete(timer)
    },
    get pending() {
      return timers.size
    },
    async advance(ms) {
      now += ms
      for (const timer of [...timers].toSorted((a, b) => a.at - b.at)) {
        if (timer.at <= now && timers.delete(timer)) timer.callback()
      }
      await setImmediate()
    },
  }
}

/** Returns the real clock with a `jump` method, which moves `now()` forward without affecting running timers. */
export function jumpingClock() {
  let offset = 0
  return {
    now: () => Date.now() + offset,
    after(ms, callback) {
      const timer = setTimeout(() => callback(), Math.max(0, ms))
      return () => clearTimeout(timer)
    },
    jump: (ms) => (offset += ms),
  }
}

/**
 * Returns the real clock with a `jump` method, which lets that much time pass at once: timers that fall due then fire.
 * Requests keep real time, so a jump does not time out one that is in flight.
 */
export function fastForwardClock() {
  let offset = 0
  const timers = new Set()
  function arm(timer) {
    clearTimeout(timer.handle)
    const left = timer.at - Date.now() - offset
    if (left < 2 ** 31) timer.handle = setTimeout(() => (timers.delete(timer), timer.callback()), Math.max(0, left))
  }
  return {
    real: jumpingClock(),
    now: () => Date.now() + offset,
    after(ms, callback) {
      const timer = { at: Date.now() + offset + ms, callback }
      timers.add(timer)
      arm(timer)
      return () => (timers.delete(timer), clearTimeout(timer.handle))
    },
    jump(ms) {
      offset += ms
      for (const timer of timers) arm(timer)
    },
  }
}

/** Creates a temporary folder with these files. The folder is removed after the test. */
export function tempFolder(files = {}, parent = tmpdir()) {
  mkdirSync(parent, { recursive: true })
  const folder = mkdtempSync(join(parent, 'keelson-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content, { mode: 0o755 })
  }
  return folder
}

/** Resolves to the error with which a promise rejects. */
export function failureOf(promise) {
  return promise.then(
    () => Promise.reject(new Error('Expected a failure, but it succeeded.')),
    (error) => error,
  )
}
