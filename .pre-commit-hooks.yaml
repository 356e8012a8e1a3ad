- id: loopfile-validate
  name: Validate Loopfile plans
  entry: loopfile validate --skip-notes
  language: node
  require_serial: true
  files: (^|/)(workplans/.+\.md|plan\.md|@?fix_plan\.md|IMPLEMENTATION_PLAN\.md|task-loop\.json|prd\.json|feature_list\.json|\.taskmaster/tasks/tasks\.json|workhorse-state\.md|sprint-status\.yaml|(PRD|prd)\.yaml|\.cursor/plans/.+\.plan\.md|conductor/tracks\.md|\.beads/issues\.jsonl|\.?backlog/(tasks|completed)/.+\.md|(specs|changes)/[^/]+/tasks\.md|tasks/(needs-changes|pending|todo|in-progress|doing|review|attention|completed|approved|merged|done)/.+\.md)$
  exclude: (?i)(^|/)(readme|index|_?template)\.md$|/templates/
