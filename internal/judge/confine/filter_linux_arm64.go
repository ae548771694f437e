package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// This architecture has no older spellings of the refused calls.
var olderCompilersOnly []uint32
