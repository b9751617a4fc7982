/** The control plane could not be installed or started. The message says what to do. */
export class ControlPlaneError extends Error {
  override name = 'ControlPlaneError'
}
