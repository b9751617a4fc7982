import { loadOperator } from '@keelson/operator'
import { type Command, defineCommand } from '../command.ts'
import { optionsOf, RUN_FLAGS } from '../run-flags.ts'

export const run: Command = defineCommand({
  summary: 'Run the operator until SIGTERM or Ctrl-C',
  usage: '[file...]',
  example: 'operator.ts -n shop',
  details:
    'The files are TypeScript or JavaScript, and the default export of one is the operator. Default: operator.ts.',
  flags: RUN_FLAGS,
  async run(files, flags): Promise<void> {
    const options = optionsOf(flags)
    await (await loadOperator(files, flags.module)).run(options)
  },
})
