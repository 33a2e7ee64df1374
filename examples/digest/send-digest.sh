#!/usr/bin/env bash
# Posts as a digest what `seen enqueue digest feed.xml` has gathered. Needs jq. Flags go to `seen run`.
set -euo pipefail
: "${WEBHOOK_URL:?}"

# After an outage the backlog goes out in several digests. One that is still too large is halved, by the status 65.
seen run digest --pending --batch-size 20 --keep 1000 "$@" -- bash -o pipefail -c '
  status=$(jq --slurp "{entries: map({title, url})}" |
    curl --silent --show-error --max-time 30 --output /dev/null --write-out "%{http_code}" \
      --header "Content-Type: application/json" --header "Idempotency-Key: $SEEN_IDEMPOTENCY_KEY" \
      --data-binary @- "$WEBHOOK_URL") || exit 1
  case $status in
    2*) ;;
    429) exit 75 ;;
    413) echo "HTTP 413" > "$SEEN_RESULT"; exit 65 ;;
    *) echo "HTTP $status" > "$SEEN_RESULT"; exit 1 ;;
  esac'
