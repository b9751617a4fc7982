import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { launch, runToEnd, tempFolder } from 'test-support'
import { expect } from 'vitest'

const COMMAND = fileURLToPath(new URL('../../../packages/keelson/bin/keelson.js', import.meta.url))
const FACADE = new URL('../../../packages/keelson/dist/', import.meta.url).href

/** A folder with an operator.ts, in which programs run against the control plane. */
export function projectOn(plane) {
  const cwd = tempFolder({ 'package.json': '{ "type": "module" }' })
  const homes = ['CACHE', 'CONFIG', 'DATA'].map((name) => [`HELM_${name}_HOME`, join(cwd, name)])
  const env = { KUBECONFIG: plane.kubeconfig, ...Object.fromEntries(homes) }
  const attempt = (program, ...args) => runToEnd(program, args, { cwd, env })
  async function succeed(program, ...args) {
    const result = await attempt(program, ...args)
    expect(result).toEqual({ ...result, code: 0 })
    return result.stdout
  }
  return {
    cwd,
    attempt,
    succeed,
    keelson: (...args) => succeed(process.execPath, COMMAND, ...args),
    run: (variables, ...args) =>
      launch(process.execPath, [COMMAND, 'run', ...args], { cwd, env: { ...env, ...variables } }),
    write: (source) =>
      writeFileSync(
        join(cwd, 'operator.ts'),
        `import { createOperator, defineResource } from '${FACADE}index.js'
        import { z } from '${import.meta.resolve('zod')}'
        ${source}
        export default operator`,
      ),
  }
}
