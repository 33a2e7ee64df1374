# Copy this to .github/workflows/, and examples/cron/post-new.sh to the repository's root.
# Set the variables SEEN_GIT_URL (git+https://… of seen's repository) and FEED_URL, and the secret WEBHOOK_URL.
name: Feed bot

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: write

# Runners share no lock, so runs take turns. Cancelling one could lose the record of what it has posted.
concurrency:
  group: feed-bot
  cancel-in-progress: false

jobs:
  post:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash # with -e and -o pipefail
    steps:
      - uses: actions/checkout@v4
        with:
          # The branch as it is now. By default a queued run gets the state from before the run that it waited for.
          ref: ${{ github.ref }}
      - uses: actions/setup-node@v4
        with:
          node-version: 20

      - name: Install seen
        env:
          SEEN_GIT_URL: ${{ vars.SEEN_GIT_URL }}
        run: |
          npm install --no-audit --no-fund --prefix "$RUNNER_TEMP/seen" "${SEEN_GIT_URL:?}"
          echo "$RUNNER_TEMP/seen/node_modules/.bin" >> "$GITHUB_PATH"

      - name: Post new entries
        timeout-minutes: 20
        env:
          FEED_URL: ${{ vars.FEED_URL }}
          WEBHOOK_URL: ${{ secrets.WEBHOOK_URL }}
        run: bash post-new.sh

      - name: Commit the state
        # Also after a failure: the entries that were posted before it must not be posted again.
        if: always()
        run: |
          [ -d .state ] || exit 0
          # Lock and claim files ignore themselves.
          git add .state
          git diff --cached --quiet && exit 0
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --quiet --message "Record posted entries"
          for attempt in 1 2 3; do
            git pull --quiet --rebase && git push --quiet && exit 0
            sleep "$attempt"
          done
          echo "Partial success: entries were posted, but the state was not pushed, so they will be posted again." >&2
          exit 1
