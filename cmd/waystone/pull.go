package main

type pullCommand struct{}
