name: Loopfile
description: Validate agent-loop plans, guard their goal in a pull request, and optionally verify their done tasks.
inputs:
  paths:
    description: Plan files, folders or globs, one on each line. Without any, the usual places.
    default: ""
  strict:
    description: Set to true to fail on warnings too.
    default: "false"
  guard-base:
    description: A commit, branch or tag to compare with, or none. The default is a pull request's base. A weakened plan fails, and the job summary gets an audit.
    default: ""
  guard-strict:
    description: Set to true to fail the guard on warnings too, such as a reworded or a cancelled task.
    default: "false"
  accept:
    description: Names of changes that the guard lets through, one on each line.
    default: ""
  verify:
    description: Set to true to run the checks of done tasks, and with a base also with the tests of that commit. They are commands from the plan.
    default: "false"
runs:
  using: composite
  steps:
    - name: Check the plans
      shell: bash
      env:
        PLAN_PATHS: ${{ inputs.paths }}
        STRICT: ${{ inputs.strict }}
        GUARD_BASE: ${{ inputs.guard-base }}
        GUARD_STRICT: ${{ inputs.guard-strict }}
        ACCEPT: ${{ inputs.accept }}
        VERIFY: ${{ inputs.verify }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/main.js"
