// The parts of the test kit that `keelson verify` and the command build on.

export { crdsIn, installManifests, type ManifestSource, manifestsIn, manifestsInFile } from './manifests.ts'
export { movingClock } from './moving-clock.ts'
export { untilWebhooksApply } from './webhooks.ts'
export { statusFor } from './workloads/status.ts'
