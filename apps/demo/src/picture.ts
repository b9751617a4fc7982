// Runs the demo, and draws what it prints as docs/demo.svg.

import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

const [CHARACTER_WIDTH, LINE_HEIGHT, MARGIN] = [7.83, 18, 16]

const escaped = (text: string): string => text.replaceAll(/[&<>]/g, (character) => `&#${character.codePointAt(0)};`)

function colorOf(line: string): string {
  if (line.startsWith('==')) return '#79c0ff'
  if (line.startsWith('   $ ')) return '#7ee787'
  return /^ {3}cloud /.test(line) ? '#ffa657' : '#e6edf3'
}

const env = { ...process.env, NO_COLOR: '1' }
const output = execFileSync(process.execPath, [join(import.meta.dirname, 'main.ts')], { env, encoding: 'utf8' })
const lines = output.trim().split('\n')
const width = Math.ceil(Math.max(...lines.map(({ length }) => length)) * CHARACTER_WIDTH) + 2 * MARGIN
const height = lines.length * LINE_HEIGHT + 2 * MARGIN
const texts = lines.map((line, index) => {
  const x = Math.round(MARGIN + (line.length - line.trimStart().length) * CHARACTER_WIDTH)
  const text = escaped(line.trimStart()).replaceAll(' ', '\u00A0')
  return `<text x="${x}" y="${MARGIN + (index + 0.75) * LINE_HEIGHT}" fill="${colorOf(line)}">${text}</text>`
})
writeFileSync(
  join(import.meta.dirname, '../../../docs/demo.svg'),
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="13">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${texts.join('\n')}
</svg>
`,
)
