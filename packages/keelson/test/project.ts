import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { launch, runToEnd, startControlPlane, tempFolder, testCluster, testProxy, uniqueName } from 'test-support'
import { afterAll, expect } from 'vitest'

export const COMMAND = fileURLToPath(new URL('../bin/keelson.js', import.meta.url))
const FACADE = new URL('../dist/index.js', import.meta.url)

/** A folder with an operator.ts that has these handlers. Appending keeps the ledger in order across processes. */
export function project(handlers, files = {}) {
  const source = `
    import { appendFileSync, existsSync } from 'node:fs'
    import { setTimeout as pause } from 'node:timers/promises'
    import { createOperator } from '${FACADE.href}'
    const { GRACE, OPTIONS = '{}', REPLICA: me } = process.env
    const FACADE = '${FACADE.href}'
    const note = (line: string): void => appendFileSync('ledger', line + '\\n')
    const operator = createOperator({ name: 'cli.example.com', shutdownGrace: GRACE, ...JSON.parse(OPTIONS) })
    ${handlers}
    export default operator`
  const cwd = tempFolder({ 'package.json': '{ "type": "module" }', 'operator.ts': source, ledger: '', ...files })
  return { cwd, ledger: () => readFileSync(join(cwd, 'ledger'), 'utf8').split('\n').filter(Boolean) }
}

/**
 * Returns a function that makes workbenches on a control plane that only the calling test file uses. Some commands fail
 * if any kind cannot be listed, and on the shared plane other tests install CRDs whose conversion webhooks come and go.
 */
export function isolatedWorkbenches() {
  let starting
  afterAll(async () => (await starting)?.stop())
  return async (handlers) => {
    starting ??= startControlPlane({ controllerManager: false })
    return workbench(handlers, undefined, undefined, (await starting).info)
  }
}

/** An operator with a name of its own, and the command in its folder. */
export async function workbench(handlers, files, options, plane) {
  const cluster = await testCluster(plane)
  const [name, proxy] = [`${uniqueName()}.example.com`, await testProxy(undefined, cluster.plane)]
  const { cwd, ledger } = project(handlers, files)
  const env = {
    KUBECONFIG: proxy.kubeconfig,
    OPTIONS: JSON.stringify({ name, ...options }),
    KEELSON_NAMESPACE: cluster.namespace,
  }
  const node = (...args) => launch(process.execPath, args, { cwd, env })
  const start = (...args) => node(COMMAND, ...args)
  const keelson = (...args) => runToEnd(process.execPath, [COMMAND, ...args], { cwd, env })
  return {
    ...cluster,
    name,
    cwd,
    ledger,
    proxy,
    node,
    start,
    keelson,
    runUntil: async (text, ...args) => {
      const operator = start('run', '--standalone', '-v', ...args)
      await expect.poll(() => operator.stderr).toMatch(text)
      operator.kill('SIGTERM')
      await operator.ended
    },
  }
}
