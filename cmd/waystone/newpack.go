package main

type newpackCommand struct{}
