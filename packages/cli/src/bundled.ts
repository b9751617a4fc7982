// The start of a bundle that `keelson build` has written. It is `keelson run`, without the files to name.

import { type OperatorSource, operatorFrom } from '@keelson/operator'
import { mapStackTraces } from './build/stack-traces.ts'
import { describeFlags, exitCodeOf, parseFlags, UsageError, type Values, withEnvironment } from './command.ts'
import { print } from './output.ts'
import { optionsOf, RUN_FLAGS } from './run-flags.ts'

/** Runs the operator that one of the sources exports, and returns the exit code. */
export function runBundle(args: string[], sources: readonly OperatorSource[]): Promise<number> {
  // This module is a part of the bundle, so its URL is the bundle's.
  mapStackTraces(import.meta.url)
  const { module: _module, ...flags } = RUN_FLAGS
  return exitCodeOf(async () => {
    const { values, positionals } = parseFlags(args, { ...flags, help: { short: 'h', help: 'Show this text' } })
    if (values.help) return print(`Runs the operator until SIGTERM or Ctrl-C.\n\nOptions:\n${describeFlags(flags)}`)
    if (positionals.length > 0)
      throw new UsageError(`The bundle holds the operator, and takes only flags. Remove '${positionals.join(' ')}'.`)
    const options = optionsOf(withEnvironment(values, flags, process.env) as Values<typeof RUN_FLAGS>)
    await (await operatorFrom(sources)).run(options)
  })
}
