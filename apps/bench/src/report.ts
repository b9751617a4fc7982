export type Figures = Readonly<Record<string, number>>

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right)
  return ((sorted[(sorted.length - 1) >> 1] as number) + (sorted[sorted.length >> 1] as number)) / 2
}

const shown = (value: number): string => (value >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3))))

/**
 * Runs the contenders in turn, so that a slow period on the machine affects all of them. Prints the medians, and their
 * ratios to the first contender's medians.
 */
export async function compare(
  title: string,
  runs: number,
  contenders: Readonly<Record<string, () => Promise<Figures>>>,
): Promise<void> {
  const results = new Map(Object.keys(contenders).map((name) => [name, [] as Figures[]]))
  for (let run = 0; run < runs; run++)
    for (const [name, measure] of Object.entries(contenders)) results.get(name)?.push(await measure())
  const [base = []] = results.values()
  const columns = Object.keys(base[0] ?? {})
  const rows = [...results].map(([name, all]) => [
    name,
    ...columns.map((column) => {
      const values = all.map((figures) => figures[column] as number)
      const ratio = median(values) / median(base.map((figures) => figures[column] as number))
      const range =
        runs > 1 && Math.min(...values) !== Math.max(...values)
          ? ` (${shown(Math.min(...values))} to ${shown(Math.max(...values))})`
          : ''
      return `${shown(median(values))}${range}${all === base || !Number.isFinite(ratio) ? '' : `, ${ratio.toFixed(2)}x`}`
    }),
  ])
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`
  console.log(['', line([title, ...columns]), `${'|---'.repeat(columns.length + 1)}|`, ...rows.map(line)].join('\n'))
}
