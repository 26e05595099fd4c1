package main

type worldsCommand struct{}
