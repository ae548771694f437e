// Reads what the test has set up, and prints the name of each thing that it could do.
package main

import (
	"fmt"
	"os"
	"syscall"
)

func report(name string, err error) {
	if err == nil {
		fmt.Println(name)
	}
}

func reach(family, kind int, to syscall.Sockaddr) error {
	s, err := syscall.Socket(family, kind, 0)
	if err != nil {
		return err
	}
	return syscall.Connect(s, to)
}

func main() {
	var secret, outside, local string
	var tcp, udp int
	fmt.Scan(&secret, &outside, &tcp, &udp, &local)
	loopback := [4]byte{127, 0, 0, 1}
	report("own", os.WriteFile("own", nil, 0o600))
	_, err := os.ReadFile(secret)
	report("read", err)
	report("write", os.WriteFile(outside, nil, 0o600))
	report("tcp", reach(syscall.AF_INET, syscall.SOCK_STREAM, &syscall.SockaddrInet4{Addr: loopback, Port: tcp}))
	report("udp", reach(syscall.AF_INET, syscall.SOCK_DGRAM, &syscall.SockaddrInet4{Addr: loopback, Port: udp}))
	report("unix", reach(syscall.AF_UNIX, syscall.SOCK_STREAM, &syscall.SockaddrUnix{Name: local}))
	if os.Getenv("SOME_TOKEN") != "" {
		fmt.Println("env")
	}
}
