// Draws the first table of docs/performance.md as docs/performance.svg, so that the figures stand in one place.

import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const DOCS = join(import.meta.dirname, '../../../docs')
const [WIDTH, LEFT, TOP, ROW, UNIT] = [760, 270, 44, 30, 60]

const [table = ''] = /^(\|.*\n)+/m.exec(readFileSync(join(DOCS, 'performance.md'), 'utf8')) ?? []
const rows = table
  .trim()
  .split('\n')
  .slice(2)
  .map((line) => line.split('|').map((cell) => cell.trim()))
  .map(([, measure = '', , , ratio = '']) => ({ measure, ratio: Number.parseFloat(ratio) }))
if (rows.length === 0 || rows.some(({ measure, ratio }) => Number.isNaN(ratio) || /[<&]/.test(measure)))
  throw new Error('The first table of docs/performance.md needs plain measures, and their ratios in its fourth column.')

const bottom = TOP + rows.length * ROW
const scale = Math.min(UNIT * 2, (WIDTH - LEFT - 60) / Math.max(...rows.map(({ ratio }) => ratio)))
const bars = rows.map(({ measure, ratio }, index) => {
  const [y, width] = [TOP + index * ROW, Math.round(ratio * scale)]
  return `<text x="${LEFT - 10}" y="${y + 19}" text-anchor="end">${measure}</text>
<rect x="${LEFT}" y="${y + 5}" width="${width}" height="${ROW - 10}" fill="#4c8edb"/>
<text x="${LEFT + width + 6}" y="${y + 19}">${ratio}×</text>`
})
const same = LEFT + Math.round(scale)
writeFileSync(
  join(DOCS, 'performance.svg'),
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 34}" font-family="sans-serif" font-size="14" fill="#1f2328">
<rect width="100%" height="100%" fill="#fff"/>
<text x="${LEFT}" y="26" font-weight="bold">Keelson, as a multiple of controller-runtime. Less is better.</text>
${bars.join('\n')}
<path d="M${same} ${TOP}V${bottom + 6}" stroke="#1f2328" stroke-dasharray="4 3"/>
<text x="${same}" y="${bottom + 22}" text-anchor="middle">controller-runtime</text>
</svg>
`,
)
