// The program in which `keelson verify` runs an operator.

import { serveParent } from '@keelson/verify'

serveParent()
