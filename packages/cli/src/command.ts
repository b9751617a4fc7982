// What a command declares, and the parsing and help that follow from it.

import { parseArgs } from 'node:util'
import { ConfigError, suggest } from '@keelson/contracts'

interface Flag {
  readonly help: string
  /** What it takes, as the help shows it. A switch has none. */
  readonly value?: string
  readonly short?: string
  readonly multiple?: true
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
  /** Its one argument, and an example of that. */
  readonly argument: readonly [name: string, example: string]
  readonly details?: string
  readonly flags: Declared
  run(argument: string, flags: Values<Declared>): Promise<void>
}

/** A wrong command line. */
export class UsageError extends ConfigError {}

export const CLUSTER_FLAGS = {
  kubeconfig: { value: 'path', help: "Default: $KUBECONFIG, ~/.kube/config, or the Pod's service account" },
  context: { value: 'name', help: "Default: the kubeconfig's current context" },
} as const

export function defineCommand<const Declared extends Flags>(command: Command<Declared>): Command {
  return command
}

export function parseFlags(args: string[], flags: Flags): { values: Values<Flags>; positionals: string[] } {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, short, multiple = false }]) => [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), multiple, ...(short && { short }) },
    ]),
  )
  try {
    return parseArgs({ args, options, allowPositionals: true }) as ReturnType<typeof parseFlags>
  } catch (error) {
    const { message } = error as Error
    const flag = /^Unknown option '([^']+)'/.exec(message)?.[1]
    const known = Object.keys(flags).map((name) => `--${name}`)
    throw new UsageError(
      flag
        ? `Unknown option '${flag}'. ${suggest(flag, known)}`
        : `${message.replaceAll('\n', ' ').replace(/\.$/, '')}. See keelson --help.`,
    )
  }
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

/** Waits for the write, since the process exits right after and a pipe would lose the end. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()))
}
