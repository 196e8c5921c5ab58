//go:build !windows

package spill

import "os"

// createNameless returns a private file that lasts as long as it is open.
func createNameless(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "dagc-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}
