package main

type pushCommand struct{}
