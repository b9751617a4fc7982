import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ConfigError, KeelsonError, messageOf } from '@keelson/contracts'
import { filesOf } from '@keelson/operator'
import { type VerifyHooks, verifyOperator, type VerifyOptions, type VerifyReport } from '@keelson/verify'
import { choiceOf, type Command, defineCommand, UsageError, wholeNumber } from '../command.ts'
import { print, printAs, warn } from '../output.ts'
import { commandLineOf, textOf } from '../verify/text.ts'

export const verify: Command = defineCommand({
  summary: "Look for the operator's own bugs, under one fault at a time",
  usage: '[file]',
  example: 'operator.ts --scenario scenario.yaml',
  details:
    'It runs on a local control plane of its own, and never on your cluster. What the handlers do elsewhere, they really do.\n' +
    'It exits with 1 on a finding, and with 2 if the scenario cannot run.',
  flags: {
    scenario: { value: 'file', help: 'Manifests to apply in order; default: made from the schema' },
    hooks: { value: 'file', help: 'A module that exports reset, observe or invariants' },
    crds: { value: 'file', multiple: true, help: "Other people's CRDs that the operator needs; repeatable" },
    fuzz: { value: 'number', help: 'Also try this many random objects' },
    seed: { value: 'number', help: 'Decides the random objects; default: a random seed' },
    only: { value: 'case', isCommandLineOnly: true, help: 'Run one case, or one kind of case such as fuzz' },
    bail: { help: 'Stop at the first finding' },
    output: { short: 'o', value: 'format', help: 'text (default) or json' },
  },
  async run(files, flags): Promise<void> {
    const format = choiceOf('output', flags.output, ['text', 'json']) ?? 'text'
    const { scenario, hooks, crds, only, bail } = flags
    const [fuzz, seed] = [wholeNumber('fuzz', flags.fuzz), wholeNumber('seed', flags.seed)]
    let report: VerifyReport
    try {
      const options = { ...(await hooksIn(hooks)), scenario, crds, fuzz, seed, only, bail, onProgress: showProgress }
      report = await verifyOperator(filesOf(files)[0] as string, options)
    } catch (error) {
      throw new UsageError(error instanceof KeelsonError ? error.message : ((error as Error).stack ?? messageOf(error)))
    } finally {
      if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE)
    }
    const findings = report.findings.map((finding) => {
      const random = finding.object && { fuzz, seed: report.seed }
      return { ...finding, replay: commandLineOf(files, { scenario, hooks, crds, ...random, only: finding.case }) }
    })
    await (format === 'json' ? printAs(format, { ...report, findings }) : print(textOf(report, findings)))
    if (findings.length > 0)
      throw new KeelsonError(`There ${findings.length === 1 ? 'is 1 finding' : `are ${findings.length} findings`}.`)
  },
})

const CLEAR_LINE = '\r\u001B[K'

const showProgress: VerifyOptions['onProgress'] = ({ done, total, doing }) => {
  const line =
    total > 0 ? `Case ${done + 1} of ${total}: ${doing}` : `${doing.replace(/^./, (first) => first.toUpperCase())}.`
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + line)
  else warn(line)
}

async function hooksIn(file: string | undefined): Promise<VerifyHooks> {
  if (file === undefined) return {}
  const loaded = (await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw new ConfigError(`Cannot load the hooks in ${file}: ${messageOf(error)}`)
  })) as VerifyHooks & { readonly default?: VerifyHooks }
  const { reset, observe, invariants } = loaded.default ?? loaded
  if (reset ?? observe ?? invariants) return { reset, observe, invariants }
  throw new ConfigError(`${file} exports no hook. Export reset, observe or invariants.`)
}
