package executor

// nullsMatch reports whether nulls equal each other in a join's key. They do so in none.
func nullsMatch(int) bool { return false }
