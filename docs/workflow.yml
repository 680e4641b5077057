name: overlap
on:
  pull_request:
  merge_group:
  push:
    branches: [main]
permissions:
  contents: read

jobs:
  overlap:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: overlap-lint/overlap/.github/actions/gate@de6210f311e3df0e1d8a1e991e97270d387ed561
