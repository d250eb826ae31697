- id: eltor-check
  name: eltor check
  description: Fail on broken or suspect trace links, on what is unreadable or overlooked, and on low coverage.
  entry: eltor
  # For a workspace in a subfolder, set args to [-C, FOLDER, check].
  args: [check]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
