// Package hugepage allocates large tables that are read in no order. In pages
// of 2 MB, where the system offers them, such a table takes a few page faults
// and not thousands, and a look-up seldom misses the TLB.
package hugepage

import "unsafe"

const pageSize = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	var element T
	size := int(unsafe.Sizeof(element))
	if n < pageSize/size || !supported {
		return make([]T, n)
	}
	room := make([]T, n+pageSize/size)
	skip := int(-uintptr(unsafe.Pointer(&room[0]))%pageSize) / size
	table := room[skip : skip+n : skip+n]
	advise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), n*size))
	return table
}

// Grow is slices.Grow for a list that may get long. It doubles, where append would copy it five times over.
func Grow[T any](list []T, n int) []T {
	if cap(list)-len(list) >= n {
		return list
	}
	return append(Make[T](max(2*cap(list), len(list)+n))[:0], list...)
}
