name: overlap
on: pull_request
permissions:
  contents: read

jobs:
  overlap:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - name: Install overlap
        env:
          SOURCE: ${{ vars.OVERLAP_GIT_URL }}
        run: |
          git clone --depth 1 "$SOURCE" "$RUNNER_TEMP/overlap"
          make -C "$RUNNER_TEMP/overlap" install
      - name: Prove that the gate can see
        # HEAD is the merge commit, so its first parent is the base branch as it is now.
        run: overlap --base HEAD^1 --self-test
      - name: Judge what this pull request adds
        run: |
          overlap --base HEAD^1 --format markdown >>"$GITHUB_STEP_SUMMARY" || true
          overlap --base HEAD^1
      - name: Check that max-overlap still fits the catalog (optional)
        continue-on-error: true
        run: overlap calibrate --check
