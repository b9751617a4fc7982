// The planted operator that the variable PLANTED names.

import { createOperator } from 'keelson'
import { BUGS } from './bugs.ts'
import { SUSPECTS } from './suspects.ts'

const operator = createOperator({ name: 'planted.example.com' })
const planted = { ...BUGS, ...SUSPECTS }[process.env.PLANTED ?? '']
planted?.register(operator.on)

export default operator
