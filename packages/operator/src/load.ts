import { statSync } from 'node:fs'
import { registerHooks } from 'node:module'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ConfigError, KeelsonError } from '@keelson/contracts'
import type { Operator } from './operator.ts'

/** The advice to show for each error code with which Node refuses to load a file. */
const ADVICE: Readonly<Record<string, string>> = {
  ERR_MODULE_NOT_FOUND:
    "Install the package; or, for a file of your own, import it by its full name, such as './handlers.ts'.",
  ERR_UNSUPPORTED_DIR_IMPORT: "Import a file by its full name, such as './handlers/index.ts'.",
  ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX:
    'Node only strips types: avoid enums, namespaces and parameter properties, or compile first.',
  ERR_INVALID_TYPESCRIPT_SYNTAX: 'Mend the syntax.',
  ERR_UNKNOWN_FILE_EXTENSION: 'Pass a .ts or .js file.',
}

const USUAL_FILES = ['operator.ts', 'src/operator.ts', 'operator.js']

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() === true

export function usualFile(): string | undefined {
  return USUAL_FILES.find(isFile)
}

export function filesOf(named: readonly string[], modules: readonly string[] = []): readonly string[] {
  const files = named.length + modules.length > 0 ? named : [usualFile() ?? 'operator.ts']
  const missing = files.find((file) => !isFile(file))
  if (missing !== undefined)
    throw new ConfigError(`There is no file ${missing}. Pass the file that exports your operator, or run keelson init.`)
  return files
}

/** The name of a file or a package, and the function that imports it. */
export type OperatorSource = readonly [name: string, load: () => Promise<unknown>]

export async function loadOperator(named: readonly string[], modules: readonly string[] = []): Promise<Operator> {
  return operatorFrom([
    ...filesOf(named, modules).map((file): OperatorSource => [file, () => import(pathToFileURL(resolve(file)).href)]),
    ...modules.map((name): OperatorSource => [name, () => import(locate(name))]),
  ])
}

/**
 * Imports the sources in order, and returns the operator that one of them exports by default. The others may import
 * that operator and register more handlers on it.
 */
export async function operatorFrom(sources: readonly OperatorSource[]): Promise<Operator> {
  const operators = new Set<Operator>()
  for (const [name, load] of sources) {
    try {
      const { default: exported } = (await load()) as { default?: Partial<Operator> }
      // Recognise an operator by its shape, because the file may use a different copy of Keelson than this command.
      if (typeof exported?.run === 'function' && exported.on) operators.add(exported as Operator)
    } catch (error) {
      throw explain(error, name)
    }
  }
  const [operator, other] = operators
  const all = sources.map(([name]) => name).join(', ')
  if (!operator) throw new ConfigError(`No operator is exported by ${all}. End it with: export default operator`)
  if (other)
    throw new ConfigError(`${all} export the operators ${operator.name} and ${other.name}. Run each by itself.`)
  return operator
}

/** Resolves a module specifier from the working directory, rather than from where this command is installed. */
function locate(specifier: string): string {
  const parentURL = pathToFileURL(resolve('package.json')).href
  const hooks = registerHooks({ resolve: (wanted, context, next) => next(wanted, { ...context, parentURL }) })
  try {
    return import.meta.resolve(specifier)
  } finally {
    hooks.deregister()
  }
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
