import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { startControlPlane } from '../packages/control-plane/src/index.ts'
import { ROOT } from '../scripts/workspace.ts'

/** Starts the control plane that the `*.cluster.test.ts` files share. Each test uses its own namespace. */
export default async function setup(project) {
  // Some of these tests start the built command, or install the tarballs. The build runs while the plane starts.
  const build = spawn(process.execPath, [join(ROOT, 'scripts/tasks.ts'), 'build'], { stdio: 'inherit' })
  const [[code], plane] = await Promise.all([once(build, 'exit'), startControlPlane()])
  if (code !== 0) throw new Error('The build has failed, so no test can run. Its errors are above.')
  // The tests start hundreds of Node.js processes, which inherit this and so compile each module only once.
  process.env.NODE_COMPILE_CACHE = join(plane.info.folder, 'compile-cache')
  project.provide('plane', plane.info)
  return () => plane.stop()
}
