#!/usr/bin/env bash
# Commits the built Action on top of HEAD, and pushes that commit as vX.Y.Z, which must be new, and as the moving vX.
set -euo pipefail

version=$(node -p 'require("./package.json").version')
git checkout --quiet --detach
git add --force action/dist
git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
  commit --quiet --message "Release $version"
git push --atomic origin "HEAD:refs/tags/v$version" "+HEAD:refs/tags/v${version%%.*}"
