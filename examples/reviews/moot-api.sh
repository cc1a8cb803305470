#!/bin/sh
# Approves a review through moot's HTTP API. Usage: moot-api.sh DEBATE_ID REVIEW_ID
# A named token's holder goes on record in place of "reviewer".
exec curl --silent --show-error --fail-with-body "${MOOT_URL:-http://127.0.0.1:8420}/debates/$1/reviews" \
  --header "Authorization: Bearer $MOOT_API_TOKEN" \
  --header 'Content-Type: application/json' \
  --data '{"reviewer": "Risk desk (curl)", "decision": "approve", "review_id": "'"$2"'"}'
