#!/usr/bin/env bash
# Sends one entry to the channel that SEEN_TO names. Needs jq, and curl 7.84 or later.
set -euo pipefail

case $SEEN_TO in
  news) webhook=$NEWS_WEBHOOK_URL ;;
  team) webhook=$TEAM_WEBHOOK_URL ;;
esac
reply=$(mktemp)
trap 'rm -f "$reply"' EXIT

# A feed's text is untrusted, so jq quotes it, and @everyone calls nobody.
message=$(jq -n '{content: "\(env.SEEN_TITLE) \(env.SEEN_URL)", allowed_mentions: {parse: []}}')

request() {
  answer=$(curl --silent --show-error --max-time 30 --request "$1" --json @- --output "$reply" \
    --header "Idempotency-Key: $SEEN_IDEMPOTENCY_KEY" --write-out '%{http_code} %header{retry-after}' "$2" \
    <<< "$message") || exit 1
  read -r status retry_after <<< "$answer"
}

# SEEN_LAST is what this script wrote to SEEN_RESULT for the entry's last version. A deleted message is posted anew.
status=404
if [[ $SEEN_LAST =~ ^[0-9]+$ ]]; then request PATCH "$webhook/messages/$SEEN_LAST"; fi
if [ "$status" = 404 ]; then request POST "$webhook?wait=true"; fi

case $status in
  2*) jq -r '.id // empty' "$reply" > "$SEEN_RESULT" || true ;;
  429) echo "$retry_after" > "$SEEN_RESULT"; exit 75 ;;
  400) echo "HTTP 400" > "$SEEN_RESULT"; exit 65 ;;
  *) echo "HTTP $status" > "$SEEN_RESULT"; exit 1 ;;
esac
