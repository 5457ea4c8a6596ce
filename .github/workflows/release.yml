# A runner builds nothing, so the tag that users name must hold the Action's bundle. No branch does.
name: Release

on:
  workflow_dispatch:

permissions: {}

jobs:
  release:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # to push the tags
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-node@6044e13b5dc448c55e2357c09f80417699197238 # v6.2.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci && npm test
      - run: gh auth setup-git && scripts/tag-release.sh
        env:
          GH_TOKEN: ${{ github.token }}
