package sql_test

import (
	"context"
	"log"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/sql"
)

func Example() {
	query := `SELECT country, count(*) AS orders FROM orders JOIN customers USING (customer) GROUP BY ALL ORDER BY ALL`
	program, err := sql.Parse("orders.sql", []byte(query), sql.Options{Folder: "../examples/data"})
	if err != nil {
		log.Fatal(err)
	}
	optimized, err := optimizer.Compile(program)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := engine.Run(context.Background(), optimized, engine.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// country,orders
	// Chile,1
	// Japan,2
	// Norway,5
	// Portugal,2
}
