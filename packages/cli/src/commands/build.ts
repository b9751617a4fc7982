import { join, resolve } from 'node:path'
import { filesOf } from '@keelson/operator'
import { type Command, defineCommand, MODULE_FLAGS, UsageError } from '../command.ts'
import { print } from '../output.ts'

export const build: Command = defineCommand({
  summary: 'Bundle the operator into one file, which runs without node_modules',
  usage: '[file...]',
  example: 'operator.ts --out dist/operator.mjs',
  details: 'Start the bundle with node dist/operator.mjs. It takes the flags of keelson run.',
  flags: {
    out: { value: 'file', help: 'Default: dist/operator.mjs. The source map goes beside it' },
    external: { value: 'package', multiple: true, help: 'A package to leave out, such as a native addon; repeatable' },
    ...MODULE_FLAGS,
  },
  async run(named, { out = 'dist/operator.mjs', external = [], module: modules = [] }, installation): Promise<void> {
    const files = filesOf(named, modules)
    if (!out.endsWith('.mjs'))
      throw new UsageError(
        `--out is '${out}'. Name a file that ends in .mjs, which Node.js runs without a package.json.`,
      )
    if (files.some((file) => resolve(file) === resolve(out)))
      throw new UsageError(`--out would overwrite ${out}, which is the operator's source. Name another file.`)
    const { bundle } = await import('../build/bundle.ts')
    const runtime = join(installation.command, '../../dist/bundled.js')
    const bytes = await bundle({ files, modules, external, runtime, out })
    await print(`Wrote ${out} (${(bytes / 1e6).toFixed(1)} MB) and its source map.\n`)
  },
})
