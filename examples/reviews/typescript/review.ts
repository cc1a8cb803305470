// Approves a review with Temporal's SDK. Usage: npx tsx review.ts DEBATE_ID REVIEW_ID
import { Client, Connection } from '@temporalio/client';

async function main([debateId = '', reviewId = '']: string[]): Promise<void> {
  const connection = await Connection.connect({ address: process.env.TEMPORAL_ADDRESS });
  const debate = new Client({ connection, namespace: process.env.TEMPORAL_NAMESPACE }).workflow.getHandle(debateId);
  // Unlike a signal, an update fails with the reason when the answer does not count.
  await debate.executeUpdate('submit_review', {
    args: [{ reviewer: 'Risk desk (TypeScript)', decision: 'approve', review_id: reviewId }],
  });
  console.log(`${reviewId} is approved`);
  await connection.close();
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.cause instanceof Error ? error.cause.message : error.message);
  process.exit(1);
});
