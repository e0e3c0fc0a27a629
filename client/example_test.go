package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/laurel/laurel/client"
)

func Example() {
	ctx := context.Background()
	c, err := client.New(client.DefaultURL, os.Getenv("LAUREL_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	arena := c.Board("arena")
	if _, err := arena.Define(ctx, client.Definition{Operator: client.Best}, client.DefineOptions{}); err != nil {
		log.Fatal(err)
	}

	result, err := arena.Submit(ctx, client.Submission{Member: "ann", Score: client.Int(90)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ann is number %d of %d\n", result.Rank, result.Total)

	top, err := arena.Page(ctx, client.Query{Limit: 10})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range top.Entries {
		fmt.Println(entry.Rank, entry.Member, entry.Score)
	}
}

var (
	ctx  = context.Background()
	c, _ = client.New(client.DefaultURL, os.Getenv("LAUREL_KEY"))
)

func ExampleBoard_Member() {
	standing, err := c.Board("arena").Member(ctx, "bob")
	switch {
	case errors.Is(err, client.ErrNotRanked):
		fmt.Println("Play a match to get a rank")
	case err != nil:
		log.Fatal(err)
	default:
		fmt.Printf("Rank %d, in the top %g%%\n", standing.Rank, standing.TopPercent)
	}
}

func ExampleBoard_SubmitBatch() {
	// With the match's id, the batch counts once even if this program sends it again after a crash.
	results, err := c.Board("league").Partition("gold").SubmitBatch(ctx, []client.Submission{
		{Member: "reds", ID: "match-7", Fields: client.Values{{Field: "points", Number: "3"}, {Field: "goals", Number: "2"}}},
		{Member: "blues", ID: "match-7", Fields: client.Values{{Field: "goals", Number: "1"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for i, result := range results {
		if result.Error != nil {
			log.Printf("row %d was refused: %v", i, result.Error)
		}
	}
}

func ExampleBoard_Entries() {
	for entry, err := range c.Board("arena").Entries(ctx, client.Query{Min: client.Int(1000)}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.Rank, entry.Member, entry.Score)
	}
}

func ExampleNumber() {
	score := client.Number("9007199254740993") // one more than a float64 can count to
	n, _ := score.Int64()
	fmt.Println(n, client.Int(n+2), client.Float(61.25))
	// Output: 9007199254740993 9007199254740995 61.25
}
