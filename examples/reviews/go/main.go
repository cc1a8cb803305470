// Approves a review with Temporal's SDK. Usage: go run . DEBATE_ID REVIEW_ID
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"go.temporal.io/sdk/client"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("give DEBATE_ID and REVIEW_ID")
	}
	temporal, err := client.Dial(client.Options{
		HostPort:  os.Getenv("TEMPORAL_ADDRESS"),
		Namespace: os.Getenv("TEMPORAL_NAMESPACE"),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer temporal.Close()

	// Unlike a signal, an update fails with the reason when the answer does not count.
	answer := map[string]string{"reviewer": "Risk desk (Go)", "decision": "approve", "review_id": os.Args[2]}
	update, err := temporal.UpdateWorkflow(context.Background(), client.UpdateWorkflowOptions{
		WorkflowID:   os.Args[1],
		UpdateName:   "submit_review",
		Args:         []any{answer},
		WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err == nil {
		err = update.Get(context.Background(), nil)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(os.Args[2], "is approved")
}
