import { KeelsonError, suggest } from '@keelson/contracts'
import { columns, type Command, describeFlags, parseFlags, print, UsageError } from './command.ts'
import { freeze, resume } from './commands/freeze.ts'
import { manifests } from './commands/manifests.ts'
import { run } from './commands/run.ts'

const COMMANDS = new Map<string, Command>(Object.entries({ run, manifests, freeze, resume }))
const HELP = { help: { short: 'h', help: 'Show this text' } }
const TOP_FLAGS = { ...HELP, version: { help: 'Show the version' } }

/** Runs the command and gives its exit code: 1 for a failure, 2 for a wrong command line. */
export async function main(args: string[], version: string): Promise<number> {
  try {
    await dispatch(args, version)
    return 0
  } catch (error) {
    // Anything else is a fault in the user's file or in Keelson, and its stack trace is the useful part.
    if (!(error instanceof KeelsonError)) throw error
    console.error(`keelson: ${error.message}`)
    return error instanceof UsageError ? 2 : 1
  }
}

async function dispatch([name, ...args]: string[], version: string): Promise<void> {
  if (name === undefined) throw new UsageError(`A command is missing.\n\n${overview().trimEnd()}`)
  if (name === '--version') return print(`${version}\n`)
  if (['--help', '-h', 'help'].includes(name)) return print(overview())
  if (name.startsWith('-'))
    throw new UsageError(`Name the command before its options, as in: keelson run operator.ts ${name}`)
  const command = COMMANDS.get(name)
  if (!command) throw new UsageError(`There is no command '${name}'. ${suggest(name, [...COMMANDS.keys()])}`)

  const { values, positionals } = parseFlags(args, { ...command.flags, ...HELP })
  if (values.help) return print(helpOf(name, command))
  const [argument, ...extra] = positionals
  const [what, example] = command.argument
  if (argument === undefined || extra.length > 0)
    throw new UsageError(`Pass one ${what}, as in: keelson ${name} ${example}`)
  await command.run(argument, values)
}

function overview(): string {
  const commands = columns([...COMMANDS].map(([name, { argument, summary }]) => [`${name} <${argument[0]}>`, summary]))
  return `Usage: keelson <command> [options]\n\nCommands:\n${commands}\nOptions:\n${describeFlags(TOP_FLAGS)}\nEach command has its own --help.\n`
}

function helpOf(name: string, { argument, summary, details, flags }: Command): string {
  const about = [`${summary}.`, details].filter(Boolean).join('\n')
  return `Usage: keelson ${name} <${argument[0]}> [options]\n\n${about}\n\nOptions:\n${describeFlags({ ...flags, ...HELP })}`
}
