name: Loopfile
description: Validate agent-loop plans, and optionally guard their goal and verify their done tasks.
inputs:
  paths:
    description: Plan files or folders, one on each line. Without any, the usual places.
    default: ""
  strict:
    description: Set to true to fail on warnings too.
    default: "false"
  guard-base:
    description: A commit to compare with. When set, a weakened plan fails, and the job summary gets an audit. The checkout must have that commit.
    default: ""
  guard-strict:
    description: Set to true to fail the guard on warnings too, such as a reworded or a cancelled task.
    default: "false"
  accept:
    description: Names of changes that the guard lets through, one on each line.
    default: ""
  verify:
    description: Set to true to run the checks of done tasks, and with guard-base also with the tests of that commit. They are commands from the plan.
    default: "false"
runs:
  using: composite
  steps:
    - name: Build Loopfile
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -f dist/cli.js ] || { npm ci --ignore-scripts --include=dev --no-audit --no-fund && npm run build; }
    - name: Check the plans
      shell: bash
      env:
        PLAN_PATHS: ${{ inputs.paths }}
        STRICT: ${{ inputs.strict }}
        GUARD_BASE: ${{ inputs.guard-base }}
        GUARD_STRICT: ${{ inputs.guard-strict }}
        ACCEPT: ${{ inputs.accept }}
        VERIFY: ${{ inputs.verify }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$PLAN_PATHS"
        since=("--base=$GUARD_BASE")
        while IFS= read -r name; do
          if [ -n "$name" ]; then since+=("--accept=$name"); fi
        done <<< "$ACCEPT"
        failed=0
        loopfile() { node "$GITHUB_ACTION_PATH/dist/cli.js" "$@" -- ${paths[@]+"${paths[@]}"}; }
        check() { loopfile "$@" --reporter github || failed=1; }
        if [ "$STRICT" = true ]; then check validate --strict; else check validate; fi
        if [ -n "$GUARD_BASE" ]; then
          if [ "$GUARD_STRICT" = true ]; then check guard "${since[@]}" --strict; else check guard "${since[@]}"; fi
          # The audit comes before verify, which changes receipts.
          if [ "$VERIFY" = true ]; then since+=(--verify); fi
          loopfile audit "${since[@]}" --reporter markdown >> "${GITHUB_STEP_SUMMARY:-/dev/stdout}" || {
            echo "::error::The audit has found a task that is weakened or has regressed. The job summary names it."
            failed=1
          }
        fi
        if [ "$VERIFY" = true ]; then check verify; fi
        exit "$failed"
