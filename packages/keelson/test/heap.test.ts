import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'

/** Keeps much of what it allocates alive for a while, which makes V8 grow its young generation. Returns the peak in MB. */
function youngGenerationWith(setUp, flags = []) {
  const program = `
    import { setImmediate } from 'node:timers/promises'
    import { getHeapSpaceStatistics } from 'node:v8'
    import { limitHeapGrowth } from '${new URL('../src/wiring/heap.ts', import.meta.url).href}'
    ${setUp}
    const kept = []
    let peak = 0
    for (let turn = 0; turn < 3000; turn++) {
      kept[turn % 300] = Array.from({ length: 2000 }, (_, index) => ({ index }))
      peak = Math.max(peak, getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space').space_size)
      await setImmediate()
    }
    console.log(peak / 2 ** 20)`
  // V8 chooses its limits by the machine's memory, unless it is given a heap size.
  const args = ['--max-heap-size=4096', ...flags, '--input-type=module', '--eval', program]
  return Number(execFileSync(process.execPath, args, { encoding: 'utf8', env: {} }))
}

test('the young generation stays small, until the limit is lifted or the user sets a V8 flag', () => {
  // Growth stops once 16 MB are reached, and the last step may double the size.
  expect(youngGenerationWith('limitHeapGrowth()')).toBeLessThanOrEqual(32)
  expect(youngGenerationWith('limitHeapGrowth()()')).toBeGreaterThan(32)
  expect(youngGenerationWith('limitHeapGrowth()', ['--heap-growing-percent=80'])).toBeGreaterThan(32)
})
