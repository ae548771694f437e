package hugepage

import "syscall"

const supported = true

// advise is only a hint, so a refusal changes nothing.
func advise(table []byte) { _ = syscall.Madvise(table, syscall.MADV_HUGEPAGE) }
