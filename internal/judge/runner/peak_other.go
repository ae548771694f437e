//go:build !unix

package runner

import "os"

// PeakMemory returns 0: this system's record is gone once a process has ended.
func PeakMemory(*os.ProcessState) int64 { return 0 }
