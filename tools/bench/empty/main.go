// Empty is the floor against which the benchmark measures.
package main

func main() {}
