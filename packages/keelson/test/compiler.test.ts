import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'

/** Returns how many calls of one function it takes until TurboFan has compiled it. */
function callsUntilOptimized(setUp, flags = []) {
  const program = `
    import { delayOptimization } from '${new URL('../src/wiring/compiler.ts', import.meta.url).href}'
    ${setUp}
    const measured = new Function('n', 'let sum = 0;' + 'sum = (sum + n) % 7;'.repeat(40) + 'return sum')
    function count() {
      let calls = 0
      while (calls < 1e6 && !%ActiveTierIsTurbofan(measured)) measured(calls++)
      return calls
    }
    %NeverOptimizeFunction(count)
    console.log(count())`
  const natives = ['--allow-natives-syntax', '--no-concurrent-recompilation']
  const args = [...natives, ...flags, '--input-type=module', '--eval', program]
  return Number(execFileSync(process.execPath, args, { encoding: 'utf8', env: {} }))
}

test('TurboFan compiles a function later than by default, unless the user has said when', () => {
  const byDefault = callsUntilOptimized('')
  const delayed = callsUntilOptimized('delayOptimization()')
  expect(delayed).toBeGreaterThan(2 * byDefault)
  expect(delayed).toBeLessThan(1e6)
  expect(callsUntilOptimized('delayOptimization()', ['--invocation-count-for-turbofan=3000'])).toBeLessThan(delayed / 2)
})
