// Keeps the heap close to what the operator uses. Where memory looks plentiful, V8 lets its young generation grow to
// 128 MB, and its old generation to four times the live data, and so doubles the operator's peak memory.

import { PerformanceObserver } from 'node:perf_hooks'
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8'

/** A smaller young generation promotes the data of requests that are in flight, which costs a tenth more CPU. */
const YOUNG_BYTES = 16 * 2 ** 20
const OLD_GROWTH_PERCENT = 50

/** Does nothing if the user has set one of these V8 flags. Returns the function that restores V8's defaults. */
export function limitHeapGrowth(): () => void {
  if (/semi.space|heap.growing/.test([...process.execArgv, process.env.NODE_OPTIONS].join())) return () => {}
  // V8 reads the young generation's limit only at its start, but reads the growth factor each time that it could grow.
  let mayGrow = true
  const allowGrowth = (isAllowed: boolean): void => {
    if (isAllowed !== mayGrow) setFlagsFromString(`--semi-space-growth-factor=${isAllowed ? 2 : 1}`)
    mayGrow = isAllowed
  }
  const collections = new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')
    allowGrowth((young?.space_size ?? 0) < YOUNG_BYTES)
  })
  collections.observe({ type: 'gc' })
  setFlagsFromString(`--heap-growing-percent=${OLD_GROWTH_PERCENT}`)
  // A young generation this small is collected sooner than helper threads can be woken for it.
  setFlagsFromString('--no-parallel-scavenge')
  return () => {
    collections.disconnect()
    allowGrowth(true)
    setFlagsFromString('--heap-growing-percent=0')
    setFlagsFromString('--parallel-scavenge')
  }
}
