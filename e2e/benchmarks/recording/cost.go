// Usage: THREADS STEPS [bare | floor]. Each step changes a counter under a lock.
package main

import (
	"os"
	"runtime"
	"strconv"
	"sync"

	"rules_formal/recorder"
)

var mu sync.Mutex

// state free: guard=mu
var free int

func captured(worker int) {
	mu.Lock()
	defer mu.Unlock()
	// step add: commit actor=worker operation=$call observe=free
	free += worker
}

func bare(worker int) {
	mu.Lock()
	defer mu.Unlock()
	// step bare:
	free += worker
}

// The only way in which Go tells which goroutine runs. The recorder needs it unless one lock orders all steps.
func floor(int) {
	var header [32]byte
	// step floor:
	runtime.Stack(header[:], false)
}

func main() {
	threads, _ := strconv.Atoi(os.Args[1])
	steps, _ := strconv.Atoi(os.Args[2])
	step := captured
	if len(os.Args) > 3 {
		step = map[string]func(int){"bare": bare, "floor": floor}[os.Args[3]]
	}
	captured(0)
	var done sync.WaitGroup
	done.Add(threads)
	for worker := range threads {
		go func() {
			defer done.Done()
			for range steps / threads {
				step(worker)
			}
		}()
	}
	done.Wait()
	if recorder.Complete() != nil {
		os.Exit(1)
	}
}
