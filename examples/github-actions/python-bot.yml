# Copy this to .github/workflows/, and put the owner of seen's repository for OWNER.
# Copy examples/python/post_new.py to the top of your repository. Set the variable FEED_URL and the secret WEBHOOK_URL.
name: Python feed bot

on:
  # In a public repository, GitHub switches a schedule off after 60 days without activity.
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
        with:
          python: true
      - run: python3 post_new.py
        env:
          FEED_URL: ${{ vars.FEED_URL }}
          WEBHOOK_URL: ${{ secrets.WEBHOOK_URL }}
