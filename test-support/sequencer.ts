import { BaseSequencer, type TestSpecification } from 'vitest/node'

/**
 * Test files that are slow for their size. Without timings from earlier runs, vitest orders files by size, and would
 * start these last.
 */
const SLOW = /\/(chaos|first-project|lifecycle|replicas|tarballs|shards)\.cluster\.test\.ts$/

export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files)
    return sorted.toSorted((left, right) => Number(SLOW.test(right.moduleId)) - Number(SLOW.test(left.moduleId)))
  }
}
