import { parseArgs, type ParseArgsOptionsConfig } from 'node:util'
import { ConfigError, KeelsonError, suggest } from '@keelson/contracts'
import { manifests, run } from './commands.ts'

const HELP = `Usage: keelson <command> <file> [options]

The file is TypeScript or JavaScript, and its default export is an operator.

Commands:
  run <file>         Run the operator until SIGTERM or Ctrl-C
  manifests <file>   Print the CRDs of its resources, for: kubectl apply -f -

Options of run:
      --kubeconfig <path>   Default: $KUBECONFIG, ~/.kube/config, or the Pod's service account
      --context <name>      Default: the kubeconfig's current context
  -n, --namespace <name>    A namespace or a pattern such as 'team-*'; repeatable
  -A, --all-namespaces      The whole cluster, whatever the file says
      --log-level <level>   debug, info (default), warn, error or silent

  -h, --help                Show this text
      --version             Show the version
`

const COMMON = { help: { type: 'boolean', short: 'h' }, version: { type: 'boolean' } } as const
const RUN = {
  ...COMMON,
  kubeconfig: { type: 'string' },
  context: { type: 'string' },
  namespace: { type: 'string', short: 'n', multiple: true },
  'all-namespaces': { type: 'boolean', short: 'A' },
  'log-level': { type: 'string' },
} as const

class UsageError extends ConfigError {}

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

async function dispatch(args: string[], version: string): Promise<void> {
  const { values, positionals } = parse(args, RUN)
  const [command, file, ...extra] = positionals
  if (values.version) return print(`${version}\n`)
  if (values.help) return print(HELP)
  if (command === undefined) throw new UsageError(`A command is missing.\n\n${HELP.trimEnd()}`)
  if (command !== 'run' && command !== 'manifests') {
    throw new UsageError(`There is no command '${command}'. ${suggest(command, ['run', 'manifests'])}`)
  }
  if (file === undefined || extra.length > 0)
    throw new UsageError(`Pass one file, as in: keelson ${command} operator.ts`)
  if (command === 'run')
    return run(file, { ...values, allNamespaces: values['all-namespaces'], logLevel: values['log-level'] })
  parse(args, COMMON)
  return print(await manifests(file))
}

function parse<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true })
  } catch (error) {
    const { message } = error as Error
    const flag = /^Unknown option '([^']+)'/.exec(message)?.[1]
    const known = Object.keys(options).map((name) => `--${name}`)
    throw new UsageError(flag ? `Unknown option '${flag}'. ${suggest(flag, known)}` : `${message}. See keelson --help.`)
  }
}

/** Waits for the write, since the process exits right after and a pipe would lose the end. */
function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()))
}
