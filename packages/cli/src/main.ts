import { suggest } from '@keelson/contracts'
import {
  columns,
  type Command,
  describeFlags,
  exitCodeOf,
  type Installation,
  parseFlags,
  UsageError,
  variableOf,
  withEnvironment,
} from './command.ts'
import { print } from './output.ts'

/** Commands are imported lazily, so that an operator in production loads only the code of `run`. */
const COMMANDS = new Map<string, () => Promise<Command>>(
  Object.entries({
    init: async () => (await import('./commands/init.ts')).init,
    dev: async () => (await import('./commands/dev.ts')).dev,
    run: async () => (await import('./commands/run.ts')).run,
    build: async () => (await import('./commands/build.ts')).build,
    manifests: async () => (await import('./commands/manifests.ts')).manifests,
    'check-upgrade': async () => (await import('./commands/check-upgrade.ts')).checkUpgrade,
    'migrate-version': async () => (await import('./commands/migrate-version.ts')).migrateVersion,
    verify: async () => (await import('./commands/verify.ts')).verify,
    import: async () => (await import('./commands/import.ts')).importCrds,
    explain: async () => (await import('./commands/explain.ts')).explain,
    status: async () => (await import('./commands/status.ts')).status,
    approve: async () => (await import('./commands/ask.ts')).approve,
    trigger: async () => (await import('./commands/ask.ts')).trigger,
    retry: async () => (await import('./commands/ask.ts')).retry,
    plan: async () => (await import('./commands/plan.ts')).plan,
    'check-kopf': async () => (await import('./commands/check-kopf.ts')).checkKopf,
    freeze: async () => (await import('./commands/freeze.ts')).freeze,
    resume: async () => (await import('./commands/freeze.ts')).resume,
    release: async () => (await import('./commands/release.ts')).release,
  }),
)
const HELP = { help: { short: 'h', help: 'Show this text', isCommandLineOnly: true } } as const
const TOP_FLAGS = { ...HELP, version: { help: 'Show the version' } }

/** Runs the command and returns its exit code. */
export function main(args: string[], installation: Installation): Promise<number> {
  return exitCodeOf(() => dispatch(args, installation))
}

async function dispatch([name, ...args]: string[], installation: Installation): Promise<void> {
  if (name === undefined) throw new UsageError(`A command is missing.\n\n${(await overview()).trimEnd()}`)
  if (name === '--version') return print(`${installation.version}\n`)
  if (name === 'help' && args[0] !== undefined) return dispatch([args[0], '--help'], installation)
  if (['--help', '-h', 'help'].includes(name)) return print(await overview())
  if (name.startsWith('-')) return dispatch(commandFirst([name, ...args]), installation)
  const command = await COMMANDS.get(name)?.()
  if (!command) throw new UsageError(`There is no command '${name}'. ${suggest(name, [...COMMANDS.keys()])}`)

  const { values, positionals } = parseFlags(args, { ...command.flags, ...HELP })
  if (values.help) return print(helpOf(name, command))
  const { usage, example } = command
  const most = usage.includes('...') ? Infinity : usage.split(' ').length
  if (positionals.length > most || (positionals.length === 0 && usage.startsWith('<')))
    throw new UsageError(`${name} takes ${usage}, as in: keelson ${name} ${example}`)
  await command.run(positionals, withEnvironment(values, command.flags, process.env), installation)
}

/** As with kubectl, flags may come before the command. Its name is the first argument that is not a flag's value. */
function commandFirst(args: readonly string[]): string[] {
  const takesNext = (arg = ''): boolean => /^(-n|--(namespace|context|kubeconfig))$/.test(arg)
  const at = args.findIndex((arg, index) => COMMANDS.has(arg) && !takesNext(args[index - 1]))
  if (at < 0) throw new UsageError(`Name the command before its options, as in: keelson run operator.ts ${args[0]}`)
  return [args[at] as string, ...args.toSpliced(at, 1)]
}

async function overview(): Promise<string> {
  const rows = await Promise.all([...COMMANDS].map(async ([name, load]) => [name, (await load()).summary] as const))
  return `Usage: keelson <command> [options]\n\nCommands:\n${columns(rows)}\nOptions:\n${describeFlags(TOP_FLAGS)}\nEach command has its own --help.\n`
}

function helpOf(name: string, { usage, example, summary, details, flags }: Command): string {
  const about = [`${summary}.`, details].filter(Boolean).join('\n')
  const [flag = ''] = Object.keys(flags)
  return (
    `Usage: keelson ${name} ${usage} [options]\n\n${about}\n\nExample: keelson ${name} ${example}\n\n` +
    `Options:\n${describeFlags({ ...flags, ...HELP })}\nThe environment can set them too, as in ${variableOf(flag)}.\n`
  )
}
