name: overlap
description: Block a change that writes a skill or a scenario twice.

inputs:
  paths:
    description: The folders to judge, one to a line.
    default: .
  flags:
    description: More flags for overlap, separated by spaces, such as --strict.
    default: ""
  base:
    description: The commit to compare with. By default, the one that the change started from.
    default: ""

runs:
  using: composite
  steps:
    - name: Find the cache key of overlap's source
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        digest=$(find "$PWD" -name .git -prune -o -type f -print | LC_ALL=C sort | git hash-object --no-filters --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      id: cache
      with:
        path: ${{ runner.temp }}/overlap-bin
        key: overlap-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - uses: actions/setup-go@v6
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        go-version: "1.26"
        cache: false
    - name: Build overlap
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        CGO_ENABLED=0 GOWORK=off go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/overlap-bin/" ./cmd/overlap
    - name: Run the self-test and the gate
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: PATH="$RUNNER_TEMP/overlap-bin:$PATH" bash "$GITHUB_ACTION_PATH/gate.sh"
