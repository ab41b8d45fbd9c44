// One lock orders all events of the binding `t`, for test_instrumentation.py.
package main

import (
	"os"
	"sync"

	"rules_formal/recorder"
)

var mu sync.Mutex

// state free: guard=mu
var free int

func add() {
	mu.Lock()
	defer mu.Unlock()
	// step add: commit observe=free actor= operation=
	free++
}

func announce(done chan<- bool) {
	// also announce: commit
	close(done)
}

func main() {
	var joined sync.WaitGroup
	joined.Add(1)
	go func() { add(); joined.Done() }()
	joined.Wait()
	add()

	// An event of `t` uses up a hand-off from the other binding.
	announce(make(chan bool))
	handoff := recorder.CaptureHandoff()
	joined.Add(1)
	go func() { recorder.AcceptHandoff(handoff); add(); joined.Done() }()
	joined.Wait()
	if recorder.Complete() != nil {
		os.Exit(1)
	}
}
