name: podmend
description: Finds pods that will not start, and annotates the lines at fault. Leaves podmend on PATH.
inputs:
  paths:
    description: Files and folders to check, one a line. When empty, podmend is only installed.
    default: .
  fail-on:
    description: The least severity that fails the step (never, error or warning). The default is that of podmend.yaml, else error.
    default: ""
  pull:
    description: With true, reads the images that no lock describes from their registries, and caches what they hold between runs.
    default: "false"
  since:
    description: Tell only of the findings that this git revision did not have. The default is the commit that a pull request builds on; empty tells of all.
    default: ${{ github.event.pull_request.base.sha }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../go.mod
        cache: false
    - name: Install podmend
      shell: bash
      run: |
        GOBIN="$RUNNER_TEMP/podmend" go -C "$GITHUB_ACTION_PATH/../.." install ./fn/podmend
        echo "$RUNNER_TEMP/podmend" >>"$GITHUB_PATH"
    - id: cache
      if: inputs.pull == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/podmend-cache
        # An entry of GitHub's cache never changes, so each run saves one and starts from the newest.
        key: podmend-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          podmend-${{ github.job }}-
          podmend-
    - name: Check
      shell: bash
      env: # Inputs reach the script as data, never as its text.
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        PULL: ${{ inputs.pull }}
        SINCE: ${{ inputs.since }}
        BASE: ${{ github.event.pull_request.base.sha }}
      run: |
        case $PULL in true | false) ;; *) echo "::error::pull must be true or false" && exit 2 ;; esac
        export PODMEND_CACHE="$RUNNER_TEMP/podmend-cache"
        paths=()
        while IFS= read -r path; do
          [ -z "$path" ] || paths+=("$path")
        done <<<"$PATHS"
        [ ${#paths[@]} != 0 ] || exit 0
        # A pull request does not answer for what its base branch has broken or mended meanwhile.
        if [ -n "$BASE" ] && [ "$SINCE" = "$BASE" ]; then
          if [[ $GITHUB_REF == refs/pull/*/merge && $GITHUB_SHA == "$(git rev-parse HEAD)" ]]; then
            # GitHub's trial merge, whose first parent may be newer than the event's base. A shallow checkout hides parents from rev-parse.
            SINCE=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
          else
            # This depth is git's word for the whole history.
            git merge-base HEAD "$BASE" &>/dev/null || git fetch --quiet --no-tags --depth=2147483647 origin "$BASE"
            SINCE=$(git merge-base HEAD "$BASE")
          fi
        fi
        # A checkout has only one commit by default.
        if [ -n "$SINCE" ] && ! git cat-file -e --end-of-options "$SINCE" 2>/dev/null; then
          git fetch --quiet --no-tags --depth=1 --end-of-options origin "$SINCE"
          SINCE=FETCH_HEAD
        fi
        podmend check --format github "--pull=$PULL" ${SINCE:+"--since=$SINCE"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} -- "${paths[@]}"
    # The step of actions/cache that runs at the job's end would save nothing after a finding.
    - if: ${{ !cancelled() && inputs.pull == 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/podmend-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
