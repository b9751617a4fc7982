import { startControlPlane } from '../src/index.ts'

/** Vitest's global setup: one control plane for every `*.cluster.test.ts`, which gets it with `inject('plane')`. */
export default async function setup(project) {
  const plane = await startControlPlane()
  project.provide('plane', plane.info)
  return () => plane.stop()
}
