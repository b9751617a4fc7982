// The program in which the operator runs when this package is used from its sources. The facade has its own.

import { serveParent } from './process/serve.ts'

serveParent()
