name: seen
description: Puts seen on the PATH, and commits and pushes its state when the job ends, however it ends.

inputs:
  paths:
    description: What to commit, one path a line. Empty commits nothing, as suits state on a server.
    default: .state
  working-directory:
    description: The folder, inside a checkout, that the paths are relative to.
    default: .
  message:
    description: The commit's message.
    default: Record what was seen
  python:
    description: Whether to make seen_tracker importable by every Python of the job.
    default: "false"

runs:
  using: node24
  main: action/main.mjs
  post: action/post.mjs
  post-if: always()
