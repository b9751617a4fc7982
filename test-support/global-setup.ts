import { join } from 'node:path'
import { startControlPlane } from '../packages/control-plane/src/index.ts'
import { turbo } from '../scripts/workspace.ts'

/** Starts the control plane that the `*.cluster.test.ts` files share. Each test uses its own namespace. */
export default async function setup(project) {
  // Some of these tests start the built command, or install the tarballs.
  turbo('types')
  const plane = await startControlPlane()
  // The tests start hundreds of Node.js processes, which inherit this and so compile each module only once.
  process.env.NODE_COMPILE_CACHE = join(plane.info.folder, 'compile-cache')
  project.provide('plane', plane.info)
  return () => plane.stop()
}
