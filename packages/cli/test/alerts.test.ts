import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { ALERTS } from '../src/manifests/alerts.ts'

test('the PrometheusRule has exactly the documented alerts', () => {
  const page = readFileSync(new URL('../../../docs/reference/production.md', import.meta.url), 'utf8')
  const rows = page
    .split('What to alert on')[1]
    .split('\n## ')[0]
    .matchAll(/^\| `(.*?)` \| *(\d*)/gm)
  expect([...rows].map(([, expr, minutes]) => [expr, minutes])).toEqual(
    ALERTS.map((alert) => [alert.expr.replaceAll('{}', ''), alert.for?.replace('m', '') ?? '']),
  )
})
