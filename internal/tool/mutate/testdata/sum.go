package main

import "fmt"

func main() {
	var n, sum int
	fmt.Scan(&n)
	for ; n > 0; n-- {
		var x int
		fmt.Scan(&x)
		pair := [2]int{x, -x}
		if x > 0 {
			sum += pair[1]
		}
	}
	fmt.Println(sum)
}
