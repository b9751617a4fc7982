// Verifies the planted operators, or those that are named, and prints the results for docs/reference/verify.md.

import { PLANTED, tryPlanted } from './trial.ts'

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PLANTED)
const unknown = names.find((name) => !Object.hasOwn(PLANTED, name))
if (unknown !== undefined) {
  console.error(`There is no planted operator '${unknown}'. There are: ${Object.keys(PLANTED).join(', ')}.`)
  process.exit(2)
}

console.log('| Operator | Reported | In the case | Faults tried | Seconds |\n|---|---|---|---|---|')
for (const name of names) {
  const { findings, faults, seconds } = await tryPlanted(name)
  const [found] = findings
  console.log(
    `| ${PLANTED[name]?.what} | ${found?.problem ?? 'Nothing'} | ${found ? `\`${found.case}\`` : ''} | ${faults} | ${Math.round(seconds)} |`,
  )
  if (found?.problem === PLANTED[name]?.problem) continue
  console.error(
    `'${name}' should have given ${PLANTED[name]?.problem ?? 'nothing'}.`,
    JSON.stringify(findings, undefined, 2),
  )
  process.exitCode = 1
}
