// Package output puts a job's results in place without losing anything that was there.
//
// Three things happen in turn, whoever runs the job:
//
//   - A Guard refuses outputs that would replace one of the job's inputs, or each other.
//   - The results are written under temporary names: by Sinks for the embedded engine, by WriteFile for a
//     command's report, or by a cluster.
//   - A Transaction moves them all into place, or none.
//
// A descriptor, a pipe or a device cannot be replaced. It is a stream, and is written as the rows come.
package output
