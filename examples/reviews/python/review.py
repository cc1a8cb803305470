"""Approves a review with Temporal's SDK. Usage: python review.py DEBATE_ID REVIEW_ID"""

import asyncio
import os
import sys

from temporalio.client import Client, WorkflowUpdateFailedError


async def main(debate_id: str, review_id: str) -> None:
    client = await Client.connect(
        os.environ.get("TEMPORAL_ADDRESS", "localhost:7233"),
        namespace=os.environ.get("TEMPORAL_NAMESPACE", "default"),
    )
    answer = {"reviewer": "Risk desk (Python)", "decision": "approve", "review_id": review_id}
    # Unlike a signal, an update fails with the reason when the answer does not count.
    await client.get_workflow_handle(debate_id).execute_update("submit_review", answer)
    print(f"{review_id} is approved")


try:
    asyncio.run(main(*sys.argv[1:]))
except WorkflowUpdateFailedError as refusal:
    sys.exit(str(refusal.cause))
