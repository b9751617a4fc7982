// Builds the facade when npm or pnpm installs it from git. It is JavaScript, as it runs on the host's Node.js.

import { execSync } from 'node:child_process'
import { readFileSync } from 'node:fs'

const { npm_config_user_agent: agent = '', npm_lifecycle_event: event } = process.env
// From git, npm runs only `prepare`. pnpm runs that at each install of the workspace too, but adds `prepack`.
if (event === (agent.startsWith('npm/') ? 'prepare' : 'prepack')) {
  const { packageManager } = JSON.parse(readFileSync('package.json', 'utf8'))
  // npm's own settings for this install would reach the commands within.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
  )
  const pnpm = agent.startsWith('npm/') ? `npx -y ${packageManager}` : 'pnpm'
  const inFacade = `${pnpm} --filter ./packages/keelson run`
  execSync(`${pnpm} install --frozen-lockfile && ${inFacade} build && ${inFacade} types`, {
    stdio: 'inherit',
    env: { ...env, CI: 'true' },
  })
}
