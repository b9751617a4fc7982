import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ConfigError, KeelsonError } from '@keelson/contracts'
import type { Operator } from '@keelson/runner'

/** What to do about the ways in which Node refuses a TypeScript file. */
const ADVICE: Readonly<Record<string, string>> = {
  ERR_MODULE_NOT_FOUND:
    "Install the package; or, for a file of your own, import it by its full name, such as './handlers.ts'.",
  ERR_UNSUPPORTED_DIR_IMPORT: "Import a file by its full name, such as './handlers/index.ts'.",
  ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX:
    'Node only strips types: avoid enums, namespaces and parameter properties, or compile first.',
  ERR_INVALID_TYPESCRIPT_SYNTAX: 'Mend the syntax.',
  ERR_UNKNOWN_FILE_EXTENSION: 'Pass a .ts or .js file.',
}

export async function loadOperator(file: string): Promise<Operator> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new ConfigError(`There is no file ${file}. Pass the file that exports your operator, such as operator.ts.`)
  }
  const { default: exported } = (await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw explain(error, file)
  })) as { default?: Partial<Operator> }
  // By its shape, since the file may use another copy of Keelson than this command.
  if (typeof exported?.run === 'function' && exported.on) return exported as Operator
  throw new ConfigError(`${file} does not export an operator. End it with: export default operator`)
}

function explain(error: unknown, file: string): unknown {
  if (error instanceof KeelsonError || !(error instanceof Error)) return error
  const advice = adviceFor(error)
  if (!advice) return error
  const place = /^(file:|\/).*:\d+$/m.exec(error.stack?.split('\n')[0] ?? '')?.[0] ?? file
  return new ConfigError(`Cannot load ${place}: ${error.message.replace(/\.$/, '')}. ${advice}`)
}

function adviceFor({ code = '', message }: NodeJS.ErrnoException): string | undefined {
  if (message.includes('does not provide an export named'))
    return "Check the spelling; import a type with 'import type'."
  if (message.includes('outside a module')) return 'Set "type": "module" in package.json, or name the file .mts.'
  return ADVICE[code]
}
