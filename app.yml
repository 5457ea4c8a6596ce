# The manifest from which `npm start` registers the App. Changing it later does not change a registered App.
name: Throughline
description: Carries an issue to a merged change that its tests prove.
# GitHub requires a home page. Put your own here.
url: https://example.com
public: false

default_events:
  - check_run
  - check_suite
  - issue_comment
  - issues
  - merge_group
  - pull_request
  - pull_request_review
  - push
  - workflow_run

default_permissions:
  actions: write # to read the checks workflow's evidence, and to dispatch the implementer
  checks: write # throughline/contract
  contents: write # specs, on their own branches
  issues: write
  merge_queues: read
  metadata: read
  pull_requests: write
