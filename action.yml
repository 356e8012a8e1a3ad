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
    description: A commit to compare with. When set, a weakened plan fails. The checkout must have that commit.
    default: ""
  verify:
    description: Set to true to run the checks of done tasks. They are commands from the plan.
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
        VERIFY: ${{ inputs.verify }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$PLAN_PATHS"
        failed=0
        check() { node "$GITHUB_ACTION_PATH/dist/cli.js" "$@" --reporter github -- ${paths[@]+"${paths[@]}"} || failed=1; }
        if [ "$STRICT" = true ]; then check validate --strict; else check validate; fi
        if [ -n "$GUARD_BASE" ]; then check guard "--base=$GUARD_BASE"; fi
        if [ "$VERIFY" = true ]; then check verify; fi
        exit "$failed"
