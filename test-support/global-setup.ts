import { startControlPlane } from '../packages/control-plane/src/index.ts'

/** One control plane for every `*.cluster.test.ts`. Tests keep apart by namespace. */
export default async function setup(project) {
  const plane = await startControlPlane()
  project.provide('plane', plane.info)
  return () => plane.stop()
}
