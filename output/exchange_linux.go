package output

import "golang.org/x/sys/unix"

// exchange swaps two names, at once if the file system can.
func exchange(staged, target string) error {
	if unix.Renameat2(unix.AT_FDCWD, staged, unix.AT_FDCWD, target, unix.RENAME_EXCHANGE) == nil {
		return nil
	}
	return exchangeInSteps(staged, target)
}
