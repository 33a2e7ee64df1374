# Copy this to .github/workflows/, and put the owner of seen's repository for OWNER.
# Copy examples/cron/post-new.sh to the top of your repository. Set the variable FEED_URL and the secret WEBHOOK_URL.
name: Feed bot

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: write

concurrency: feed-bot

jobs:
  post:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/seen@main
      - run: bash post-new.sh --first-poll 1
        env:
          FEED_URL: ${{ vars.FEED_URL }}
          WEBHOOK_URL: ${{ secrets.WEBHOOK_URL }}
