import { startControlPlane } from '../packages/control-plane/src/index.ts'
import { turbo } from '../scripts/workspace.ts'

/** One control plane for every `*.cluster.test.ts`. Tests keep apart by namespace. */
export default async function setup(project) {
  // Some of these tests start the built command, or install the tarballs.
  turbo('types')
  const plane = await startControlPlane()
  project.provide('plane', plane.info)
  return () => plane.stop()
}
