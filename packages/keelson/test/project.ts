import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { tempFolder } from 'test-support'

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
