import { BaseSequencer, type TestSpecification } from 'vitest/node'

/** These files take long for their size. Without a record of earlier runs, vitest would leave them until last. */
const SLOW = /\/(chaos|first-project|lifecycle|replicas|tarballs|shards)\.cluster\.test\.ts$/

export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files)
    return sorted.toSorted((left, right) => Number(SLOW.test(right.moduleId)) - Number(SLOW.test(left.moduleId)))
  }
}
