// Writes the built-in kinds and their types from the OpenAPI document of the local control plane. To follow a new
// Kubernetes release, run `npm run kinds` with its binaries in KUBEBUILDER_ASSETS.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startControlPlane } from '../../packages/control-plane/src/index.ts'
import { ROOT } from '../workspace.ts'
import { readApi } from './openapi.ts'
import { schemasFile } from './schemas.ts'
import { kindsFile } from './types.ts'

const plane = await startControlPlane()
try {
  const api = await readApi(plane.info)
  const head = `// Written by \`npm run kinds\` from the OpenAPI document of Kubernetes ${api.release}. Do not edit it.\n\n`
  const folder = join(ROOT, 'packages/schema/src/kubernetes')
  writeFileSync(join(folder, 'kinds.generated.ts'), head + kindsFile(api))
  writeFileSync(join(folder, 'schemas.generated.ts'), head + schemasFile(api))
} finally {
  await plane.stop()
}
