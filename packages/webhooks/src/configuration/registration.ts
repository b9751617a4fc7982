// A registration is an object that tells the API server about our webhooks: a webhook configuration or a CRD.

import type { Client } from '@keelson/contracts'
import type { Target } from './entries.ts'

export interface Registration {
  /** Brings the object up to date, if it differs from what we want. Returns whether it wrote anything. */
  update(client: Client, target: Target): Promise<boolean>
  /**
   * Restores what was there before our first write, unless someone else has written since. Returns whether it wrote
   * anything.
   */
  undo(client: Client): Promise<boolean>
}
