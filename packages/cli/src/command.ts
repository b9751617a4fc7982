// How a command declares its flags. The argument parsing and the help text are derived from that declaration.

import { ConfigError, KeelsonError, suggest } from '@keelson/contracts'
import { warn } from './output.ts'
import { readFlags } from './spellings.ts'

interface Flag {
  readonly help: string
  /** The placeholder for the flag's value in the help text. Undefined for a boolean flag. */
  readonly value?: string
  readonly short?: string
  readonly multiple?: true
  /** An empty value means the default, as it does for kubectl. */
  readonly mayBeEmpty?: true
  /** The flags that cannot be combined with this flag. */
  readonly excludes?: readonly string[]
  /** The flag must be passed on the command line. No environment variable can set it. */
  readonly isCommandLineOnly?: true
}

export type Flags = Readonly<Record<string, Flag>>

export type Values<Declared extends Flags> = {
  readonly [Name in keyof Declared]?: Declared[Name] extends { multiple: true }
    ? string[]
    : Declared[Name] extends { value: string }
      ? string
      : boolean
}

export interface Command<Declared extends Flags = Flags> {
  readonly summary: string
  /** The positional arguments as the help text shows them, such as `<name>` or `[file...]`. */
  readonly usage: string
  readonly example: string
  readonly details?: string
  readonly flags: Declared
  run(args: string[], flags: Values<Declared>, installation: Installation): Promise<void>
}

export interface Installation {
  readonly version: string
  /** The path of the command's script. */
  readonly command: string
}

/** The command line is invalid. The command exits with code 2. */
export class UsageError extends ConfigError {}

/** Does a command's work, and returns 0 for success, 1 for a failure, or 2 for an invalid command line. */
export async function exitCodeOf(work: () => Promise<void>): Promise<number> {
  try {
    await work()
    return 0
  } catch (error) {
    // Any other error is a bug in the user's file or in Keelson. Rethrow it, so that its stack trace is shown.
    if (!(error instanceof KeelsonError)) throw error
    warn(error.message)
    return error instanceof UsageError ? 2 : 1
  }
}

export const CLUSTER_FLAGS = {
  kubeconfig: {
    value: 'path',
    mayBeEmpty: true,
    help: "Default: $KUBECONFIG, ~/.kube/config, or the Pod's service account",
  },
  context: { value: 'name', mayBeEmpty: true, help: "Default: the kubeconfig's current context" },
} as const

export const MODULE_FLAGS = {
  module: { short: 'm', value: 'name', multiple: true, help: 'A package to import, after the files; repeatable' },
} as const

export const NAMESPACE_FLAGS = {
  namespace: {
    short: 'n',
    value: 'name',
    multiple: true,
    help: "A namespace or a pattern such as 'team-*'; repeatable",
    excludes: ['all-namespaces'],
  },
  'all-namespaces': { short: 'A', help: 'The whole cluster, whatever the file says' },
} as const

export function defineCommand<const Declared extends Flags>(command: Command<Declared>): Command {
  return command
}

export function parseFlags(args: string[], flags: Flags): { values: Values<Flags>; positionals: string[] } {
  const { uses, positionals } = readFlags(args, flags, (flag) => {
    const known = Object.keys(flags).map((name) => `--${name}`)
    throw new UsageError(`Unknown option '${flag}'. ${suggest(flag, known)}`)
  })
  const values: Record<string, unknown> = {}
  for (const { name, value } of uses) {
    const { value: placeholder, multiple, mayBeEmpty } = flags[name] as Flag
    // kubectl would take the next flag as the value, and then fail on it in some obscure way.
    if (
      value === undefined ||
      (typeof value === 'string' &&
        !args.includes(`--${name}=${value}`) &&
        /^--?[a-z]/i.test(value) &&
        placeholder !== 'text')
    )
      throw new UsageError(`The value of --${name} is missing. Write --${name} <${placeholder}>.`)
    if (!placeholder && typeof value === 'string')
      throw new UsageError(`--${name} is '${value}'. Set it to true or false.`)
    if (value === false || (value === '' && mayBeEmpty)) values[name] = undefined
    else values[name] = multiple ? [values[name] ?? [], value].flat() : value
  }
  return { values: values as Values<Flags>, positionals }
}

export function variableOf(flag: string): string {
  return `KEELSON_${flag.toUpperCase().replaceAll('-', '_')}`
}

/**
 * Adds the flags that `KEELSON_*` environment variables set. A flag on the command line overrides its own variable, and
 * the variables of the flags that it cannot be combined with.
 */
export function withEnvironment(passed: Values<Flags>, flags: Flags, env: NodeJS.ProcessEnv): Values<Flags> {
  const clash = (one: string, other: string): boolean =>
    [flags[one]?.excludes?.includes(other), flags[other]?.excludes?.includes(one)].includes(true)
  const given = (set: Values<Flags>): string[] => Object.keys(set).filter((name) => set[name] !== undefined)
  const inherited = Object.entries(flags).flatMap(
    ([name, { value, multiple, isCommandLineOnly }]): [string, unknown][] => {
      const text = env[variableOf(name)]
      if (!text || isCommandLineOnly || given(passed).some((other) => clash(name, other))) return []
      if (value) return [[name, multiple ? text.trim().split(/\s+/) : text]]
      if (!/^(true|false|1|0)$/.test(text))
        throw new UsageError(`${variableOf(name)} is '${text}'. Set it to true or false.`)
      return text === 'true' || text === '1' ? [[name, true]] : []
    },
  )
  const values = { ...Object.fromEntries(inherited), ...passed } as Values<Flags>
  for (const one of given(values))
    for (const other of given(values))
      if (clash(one, other)) throw new UsageError(`--${one} and --${other} contradict each other. Pass one.`)
  return values
}

export function choiceOf<const Choice extends string>(
  flag: string,
  text: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  const choice = choices.find((one) => one === text?.toLowerCase())
  if (text === undefined || choice) return choice
  throw new UsageError(`--${flag} is '${text}'. Use one of: ${choices.join(', ')}.`)
}

export function wholeNumber(flag: string, text: string | undefined): number | undefined {
  if (text !== undefined && !/^-?\d+$/.test(text)) throw new UsageError(`--${flag} is '${text}'. Pass a whole number.`)
  return text === undefined ? undefined : Number(text)
}

export function columns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length))
  return rows.map(([left, right]) => `  ${left.padEnd(width)}   ${right}\n`).join('')
}

export function describeFlags(flags: Flags): string {
  return columns(
    Object.entries(flags).map(([name, { short, value, help }]) => [
      `${short ? `-${short},` : '   '} --${name}${value ? ` <${value}>` : ''}`,
      help,
    ]),
  )
}
