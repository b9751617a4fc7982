// Starts the two operators as processes, and reads which handlers they have called.

import { join } from 'node:path'
import { launch, runToEnd } from 'test-support'
import { expect, inject } from 'vitest'

const [OWN, OLD] = ['widgets.example.com', 'old.example.com']
const inApp = (path) => join(import.meta.dirname, '..', path)
const COMMAND = inApp('../../packages/keelson/bin/keelson.js')
export const KEELSON_FILE = inApp('src/widgets.ts')

/** Kopf's storage layouts, each with the options of fromKopf that fit it. */
export const LAYOUTS = {
  default: {},
  prefix: { prefix: OWN, finalizer: `${OWN}/cleanup` },
  split: { prefix: { progress: OWN } },
  multi: { prefix: [OWN, OLD] },
  status: { storage: 'status' },
  fields: { storage: { progressField: 'status.own.work', lastHandledField: 'status.own.last-handled-configuration' } },
}

function envFor({ layout = 'default', options = LAYOUTS[layout], trouble = false, env }) {
  return {
    KUBECONFIG: inject('plane').kubeconfig,
    LAYOUT: layout,
    FROM_KOPF: JSON.stringify(options),
    TROUBLE: trouble ? 'yes' : '',
    PYTHONDONTWRITEBYTECODE: 'yes',
    ...env,
  }
}

function observed(running) {
  const calls = (namespace, name) =>
    running.stdout
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith('{"call"'))
      .map((line) => JSON.parse(line))
      .filter((call) => call.namespace === namespace && call.name === name)
  const called = (namespace, name) => calls(namespace, name).map(({ call }) => call)
  return Object.assign(running, {
    called: (namespace, name) => called(namespace, name).toSorted().join(' '),
    stop: (signal = 'SIGKILL') => (running.kill(signal), running.ended),
    /** Waits for a call. A second attempt shows that the first one, and all before it, have been recorded. */
    reaches: (namespace, name, handler, attempts = 1) =>
      expect
        .poll(() => called(namespace, name).filter((one) => one === handler).length)
        .toBeGreaterThanOrEqual(attempts),
  })
}

const scopeOf = (namespaces) => namespaces.flatMap((namespace) => ['-n', namespace])

export function startKopf(namespaces, { file = inApp('kopf/widgets.py'), flags = ['--standalone'], ...settings } = {}) {
  return observed(launch(inject('kopf'), ['run', file, ...flags, ...scopeOf(namespaces)], { env: envFor(settings) }))
}

export function startKeelson(namespaces, { flags = ['--standalone'], ...settings } = {}) {
  const args = [COMMAND, 'run', KEELSON_FILE, ...flags, ...scopeOf(namespaces)]
  return observed(launch(process.execPath, args, { env: envFor(settings) }))
}

export const keelson = (args, settings = {}) =>
  runToEnd(process.execPath, [COMMAND, ...args], { env: envFor(settings) })
