// An operator spreads its time over hundreds of functions. V8's last compiler, TurboFan, spends more CPU on most of those
// than it then saves, so it is told to wait for more calls. The quicker compilers are not held back.

import { setFlagsFromString } from 'node:v8'

const CALLS_BEFORE_TURBOFAN = 30_000

/** Does nothing if the user has set this V8 flag. */
export function delayOptimization(): void {
  if (/invocation.count.for.turbofan/.test(process.execArgv.join())) return
  setFlagsFromString(`--invocation-count-for-turbofan=${CALLS_BEFORE_TURBOFAN}`)
}
