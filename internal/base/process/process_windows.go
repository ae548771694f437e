package process

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// With /s, cmd.exe strips the outer quotes of the line and leaves the rest as typed.
var shell = []string{"cmd.exe", "/d", "/s", "/c"}

// Shell returns the words that run a command line with further arguments.
func Shell(line string, args ...string) []string {
	for _, arg := range args {
		// Quotes always, for a path with & in it; and no backslash may escape the last.
		line += ` "` + arg + arg[len(strings.TrimRight(arg, `\`)):] + `"`
	}
	return append(slices.Clone(shell), line)
}

// Command is exec.Command for words that may come from Shell, whose line cmd.exe
// must get without os/exec's quoting.
func Command(words []string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	if last := len(words) - 1; slices.Equal(words[:last], shell) {
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: strings.Join(shell, " ") + ` "` + words[last] + `"`}
	}
	return cmd
}

// Here a group is a job object.
type system struct {
	mu          sync.Mutex
	job, leader windows.Handle // 0 once released, since Windows reuses handles
}

// x/sys has neither of these.
var (
	resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
	memoryInfo    = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")
)

const readMemoryInfo = windows.PROCESS_QUERY_INFORMATION | windows.PROCESS_VM_READ

// start holds the process still until it is in the job, so that no child of it can be outside.
func (s *system) start(cmd *exec.Cmd, o Options) (err error) {
	if s.job, err = newJob(o); err != nil {
		return err
	}
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err = cmd.Start(); err == nil {
		if err = s.adopt(cmd.Process.Pid); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		s.release()
	}
	return err
}

func newJob(o Options) (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, os.NewSyscallError("CreateJobObject", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// A crash must not wait for someone to close its dialog.
	flags := uint32(windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)
	if !o.Daemons {
		flags |= windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	}
	if o.Memory > 0 {
		flags |= windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
		limits.ProcessMemoryLimit = uintptr(min(uint64(o.Memory), uint64(^uintptr(0))))
	}
	limits.BasicLimitInformation.LimitFlags = flags
	var pinner runtime.Pinner // x/sys takes the address as an integer
	pinner.Pin(&limits)
	defer pinner.Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, os.NewSyscallError("SetInformationJobObject", err)
	}
	return job, nil
}

func (s *system) adopt(pid int) (err error) {
	const access = readMemoryInfo | windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE |
		windows.PROCESS_SUSPEND_RESUME
	if s.leader, err = windows.OpenProcess(access, false, uint32(pid)); err != nil {
		return os.NewSyscallError("OpenProcess", err)
	}
	if err := windows.AssignProcessToJobObject(s.job, s.leader); err != nil {
		return os.NewSyscallError("AssignProcessToJobObject", err)
	}
	if status, _, _ := resumeProcess.Call(uintptr(s.leader)); status != 0 {
		return os.NewSyscallError("NtResumeProcess", windows.NTStatus(status))
	}
	return nil
}

// Kill ends every process of the group.
func (s *system) Kill() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.job != 0 {
		_ = windows.TerminateJobObject(s.job, 1)
	}
}

func (s *system) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, handle := range []*windows.Handle{&s.job, &s.leader} {
		if *handle != 0 {
			_ = windows.CloseHandle(*handle)
			*handle = 0
		}
	}
}

// Usage returns the group's CPU time, and the most resident bytes that its first
// process, or another that still runs, has had. Call it before Close.
func (s *system) Usage() (cpu time.Duration, memory int64) {
	var times struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		user, kernel int64 // in units of 100 ns
		_            [2]int64
		_            [4]uint32
	}
	var members struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		_, listed uint32
		pids      [64]uintptr
	}
	queryJob(s.job, windows.JobObjectBasicAccountingInformation, &times)
	queryJob(s.job, windows.JobObjectBasicProcessIdList, &members)
	memory = peakResident(s.leader)
	for _, pid := range members.pids[:min(int(members.listed), len(members.pids))] {
		if member, err := windows.OpenProcess(readMemoryInfo, false, uint32(pid)); err == nil {
			memory = max(memory, peakResident(member))
			_ = windows.CloseHandle(member)
		}
	}
	return time.Duration(times.user+times.kernel) * 100, memory
}

// queryJob leaves the answer zero if there is none.
func queryJob[T any](job windows.Handle, class int32, answer *T) {
	var pinner runtime.Pinner // x/sys takes the address as an integer
	pinner.Pin(answer)
	defer pinner.Unpin()
	_ = windows.QueryInformationJobObject(job, class,
		uintptr(unsafe.Pointer(answer)), uint32(unsafe.Sizeof(*answer)), nil)
}

func peakResident(process windows.Handle) int64 {
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_, _           uint32
		peakWorkingSet uintptr
		_              [7]uintptr
	}
	_, _, _ = memoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return int64(counters.peakWorkingSet)
}
