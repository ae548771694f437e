//go:build amd64 || arm64

package confine

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The seccomp filter closes what Landlock leaves open. It is written out here
// because the libraries build tables of every system call at start-up.

// neverAllowed are refused to compilers and programs alike.
var neverAllowed = []uint32{
	// Sockets of every family, and the ring that could open one unseen.
	unix.SYS_SOCKET, unix.SYS_CONNECT, unix.SYS_BIND, unix.SYS_IO_URING_SETUP,
	// The runner ends a program by its process group.
	unix.SYS_SETSID, unix.SYS_SETPGID,
	// What the user's other processes keep in the kernel.
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
	unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
	unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL,
	// Watching or changing the rest of the system.
	unix.SYS_PTRACE, unix.SYS_PERF_EVENT_OPEN, unix.SYS_BPF, unix.SYS_SYSLOG, unix.SYS_UNSHARE, unix.SYS_SETNS,
	unix.SYS_INOTIFY_ADD_WATCH, unix.SYS_FANOTIFY_INIT,
	// Landlock covers this only from Linux 6.2.
	unix.SYS_TRUNCATE,
}

// compilersOnly are refused once the model's code is what runs.
var compilersOnly = []uint32{
	// Landlock does not guard a file's mode, owner, times or attributes.
	unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT,
	unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_GETXATTR, unix.SYS_LGETXATTR,
	unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR,
	// It guards signals only from Linux 6.12, and priorities never.
	unix.SYS_TKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO, unix.SYS_PIDFD_SEND_SIGNAL,
	unix.SYS_SETPRIORITY, unix.SYS_IOPRIO_SET, unix.SYS_SCHED_SETATTR, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETAFFINITY,
}

// newestKnown is the last system call that the lists were drawn up against. Later
// ones, and the x32 range, look absent, which C libraries cope with.
const newestKnown = unix.SYS_FCHMODAT2

const (
	// Offsets in struct seccomp_data. An argument's low half comes first.
	offsetNumber = 0
	offsetArch   = 4
	offsetArgs   = 16

	allow  = unix.SECCOMP_RET_ALLOW
	refuse = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	absent = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
)

type filter []unix.SockFilter

func (f *filter) op(code uint16, k uint32) { *f = append(*f, unix.SockFilter{Code: code, K: k}) }
func (f *filter) load(offset uint32)       { f.op(unix.BPF_LD|unix.BPF_W|unix.BPF_ABS, offset) }
func (f *filter) give(verdict uint32)      { f.op(unix.BPF_RET, verdict) }

// skip compares the loaded word with k, and skips so many instructions.
func (f *filter) skip(comparison uint16, k uint32, ifTrue, ifFalse uint8) {
	*f = append(*f, unix.SockFilter{Code: unix.BPF_JMP | comparison, K: k, Jt: ifTrue, Jf: ifFalse})
}

// answer gives a verdict for any of the calls.
func (f *filter) answer(verdict uint32, calls ...uint32) {
	for _, call := range calls {
		f.skip(unix.BPF_JEQ, call, 0, 1)
		f.give(verdict)
	}
}

// allowOnly refuses a call unless the masked argument has one of the values.
func (f *filter) allowOnly(call, argument, mask uint32, values ...uint32) {
	var check filter
	check.load(offsetArgs + 8*argument)
	check.op(unix.BPF_ALU|unix.BPF_AND, mask)
	check.answer(allow, values...)
	check.give(refuse)
	f.skip(unix.BPF_JEQ, call, 0, uint8(len(check)))
	*f = append(*f, check...)
}

func newFilter(build bool) filter {
	const whole, socketType = ^uint32(0), 0xf
	var f filter
	f.load(offsetArch)
	f.skip(unix.BPF_JEQ, auditArch, 1, 0)
	f.give(unix.SECCOMP_RET_KILL_PROCESS)
	f.load(offsetNumber)
	f.skip(unix.BPF_JGT, newestKnown, 0, 1)
	f.give(absent)
	f.answer(refuse, neverAllowed...)
	// Java and rustc use connected pairs as pipes. A datagram pair could send elsewhere.
	f.allowOnly(unix.SYS_SOCKETPAIR, 1, socketType, unix.SOCK_STREAM, unix.SOCK_SEQPACKET)
	if !build {
		self := uint32(os.Getpid())
		f.answer(refuse, slices.Concat(compilersOnly, olderCompilersOnly)...)
		f.allowOnly(unix.SYS_KILL, 0, whole, self)
		f.allowOnly(unix.SYS_TGKILL, 0, whole, self)
		f.allowOnly(unix.SYS_PRLIMIT64, 0, whole, 0, self)
		// Threads but no processes, each of which would get the limits afresh. The
		// flags of clone3 are out of a filter's sight.
		f.answer(absent, unix.SYS_CLONE3)
		f.allowOnly(unix.SYS_CLONE, 0, unix.CLONE_THREAD, unix.CLONE_THREAD)
	}
	f.give(allow)
	return f
}

// install binds the calling thread, and whatever it executes.
func (f filter) install() error {
	program := unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return os.NewSyscallError("seccomp", errno)
	}
	return nil
}
