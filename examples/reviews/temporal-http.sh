#!/bin/sh
# Approves a review through Temporal's own HTTP API. Usage: temporal-http.sh DEBATE_ID REVIEW_ID
# A signal has no answer: one that is refused shows in the record's warnings.
: "${TEMPORAL_HTTP_URL:?set it to the temporal_http_url of moot status --json}"
exec curl --silent --show-error --fail-with-body \
  "$TEMPORAL_HTTP_URL/api/v1/namespaces/${TEMPORAL_NAMESPACE:-default}/workflows/$1/signal/review" \
  --header 'Content-Type: application/json' \
  --data '{"input": [{"reviewer": "Risk desk (signal)", "decision": "approve", "review_id": "'"$2"'"}]}'
