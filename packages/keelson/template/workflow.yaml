name: CI

on:
  push:
    branches: [main, master]
  pull_request:

permissions:
  contents: read

env:
  INSTALL: if [ -f pnpm-lock.yaml ]; then npx --yes pnpm install --frozen-lockfile; else npm ci; fi

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Cache etcd and kube-apiserver
        uses: actions/cache@v4
        with:
          path: ~/.cache/keelson
          key: keelson-${{ runner.os }}-${{ hashFiles('package-lock.json', 'pnpm-lock.yaml') }}
      - run: bash -c "$INSTALL"
      - run: npm run check
      - run: npm test
      - run: npm run verify
      - name: Check that the CRDs break nothing that the last commit allowed
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          if ! git cat-file -e "$BASE:package.json" 2>/dev/null; then
            echo "There is no earlier commit of this project to compare with."
            exit 0
          fi
          git worktree add --detach "$RUNNER_TEMP/base" "$BASE"
          (cd "$RUNNER_TEMP/base" && bash -c "$INSTALL" && npx keelson manifests --only crds > ../crds.yaml)
          npx keelson check-upgrade --from "$RUNNER_TEMP/crds.yaml"
