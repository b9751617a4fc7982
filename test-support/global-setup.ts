import { startControlPlane } from '../packages/control-plane/src/index.ts'
import { turbo } from '../scripts/workspace.ts'

/** Starts the control plane that the `*.cluster.test.ts` files share. Each test uses its own namespace. */
export default async function setup(project) {
  // Some of these tests start the built command, or install the tarballs.
  turbo('types')
  const plane = await startControlPlane()
  project.provide('plane', plane.info)
  return () => plane.stop()
}
