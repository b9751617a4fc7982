// Maintains a Git branch that holds the built `keelson` package. Installing from that branch runs no script, so users
// need no toolchain and need not approve a build script.

import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const BRANCH = 'refs/heads/dist'

/** Adds a commit with the tarball's files to the branch. The repository's working tree and index stay as they are. */
export function commitBuild(tarball: string, repository: string): void {
  const scratch = mkdtempSync(join(tmpdir(), 'keelson-dist-'))
  try {
    execFileSync('tar', ['-xzf', tarball, '-C', scratch])
    const tree = join(scratch, 'package')
    const path = join(tree, 'package.json')
    const manifest = JSON.parse(readFileSync(path, 'utf8')) as { version: string }
    writeFileSync(path, JSON.stringify({ ...manifest, scripts: undefined, devDependencies: undefined }, undefined, 2))

    const options = {
      cwd: repository,
      encoding: 'utf8',
      env: { ...process.env, GIT_INDEX_FILE: join(scratch, 'index') },
    } as const
    const git = (...args: string[]): string => execFileSync('git', args, options).trim()
    const last = [BRANCH, 'refs/remotes/origin/dist']
      .map((ref) => spawnSync('git', ['rev-parse', '--quiet', '--verify', ref], options).stdout.trim())
      .find(Boolean)
    git(`--work-tree=${tree}`, 'add', '--all', '--force')
    const author = ['-c', 'user.name=Keelson build', '-c', 'user.email=']
    const message = ['-m', `Build ${manifest.version}`]
    git(
      'update-ref',
      BRANCH,
      git(...author, 'commit-tree', git('write-tree'), ...(last ? ['-p', last] : []), ...message),
    )
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
