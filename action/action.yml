name: Throughline
description: Carries an issue to a merged change that its tests prove.
branding:
  icon: check-circle
  color: green

inputs:
  step:
    description: With `checks` it runs a pull request's code and writes the evidence file. With `bot` it reads and writes threads, and runs no code.
    required: true
  token:
    description: The workflow's token. The checks step uses it only to fetch a base commit that the checkout lacks.
    default: ${{ github.token }}
  item:
    description: For the bot, the number of an issue or a pull request. By default the one that the event names.
  start:
    description: For the bot, whether to start a goal on `item`.
    default: "false"
  provider:
    description: For the bot, what answers the model's steps. It outranks THROUGHLINE_PROVIDER.

outputs:
  evidence:
    description: From the checks step, the path of the evidence file.
  passed:
    description: From the checks step, whether lint, build and test passed.
  item:
    description: From the bot, the item that it brought up to date.
  verdict:
    description: From the bot, a pull request's verdict, as `success`, `neutral`, `pending` or `failure`.
  dispatched:
    description: From the bot, the items for which it started another run, as a JSON list.

runs:
  using: node24
  main: dist/index.mjs
