import type { TypedResource } from '@keelson/contracts'
import * as kinds from './kubernetes/kinds.generated.ts'

export const BUILT_IN_KINDS: readonly TypedResource[] = Object.values(kinds)
