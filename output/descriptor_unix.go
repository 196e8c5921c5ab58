//go:build unix

package output

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// duplicate opens a descriptor that the process was started with. The copy shares its position in the file.
func duplicate(descriptor int) (*os.File, error) {
	// What the process has opened for itself is marked to be closed on exec, and what it has inherited cannot be.
	flags, err := unix.FcntlInt(uintptr(descriptor), unix.F_GETFD, 0)
	if err != nil || flags&unix.FD_CLOEXEC != 0 {
		return nil, errors.New("no such descriptor was passed to this process")
	}
	copied, err := unix.FcntlInt(uintptr(descriptor), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), "descriptor"), nil
}
