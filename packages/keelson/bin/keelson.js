#!/usr/bin/env node
// Checked before anything is imported: on an older Node the imports fail with errors that explain nothing.
if (Number.parseInt(process.versions.node, 10) < 24) {
  console.error(`keelson: This is Node.js ${process.versions.node}. Keelson needs 24 or later.`)
  process.exit(1)
}

const { readFileSync } = await import('node:fs')
const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'))
const { main } = await import('../dist/cli.js')
// Exits outright, since the operator's file may have left a pool or a timer open.
process.exit(await main(process.argv.slice(2), { version, command: import.meta.filename }))
