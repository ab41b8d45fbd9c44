// Stress makes two workers race for a permit, and then runs many jobs on four, one of which is cancelled.
package main

import (
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"

	"example/pool"
	"rules_formal/recorder"
)

const jobs = 25

// meeting returns a function that blocks its first caller until a second has come.
func meeting() func() {
	var arrivals atomic.Int32
	met := make(chan struct{})
	return func() {
		if arrivals.Add(1) == 2 {
			close(met)
		}
		<-met
	}
}

func race(p *pool.Pool) (raced [2]recorder.Handoff) {
	bothLooked, bothHold := meeting(), meeting()
	recorder.SetHook(func(step, point, actor string) { bothLooked() })
	var workers sync.WaitGroup
	for i := range raced {
		workers.Go(func() {
			p.Run(i+1, bothHold)
			raced[i] = recorder.CaptureHandoff()
		})
	}
	workers.Wait()
	return raced
}

func runJob(p *pool.Pool, worker int, cancelled bool) {
	defer func() { _ = recover() }()
	p.Run(worker, func() {
		if cancelled {
			panic("cancelled")
		}
		runtime.Gosched()
	})
}

func main() {
	seed, _ := strconv.ParseUint(os.Getenv("FORMAL_SEED"), 10, 64)
	p := pool.New(2)
	raced := race(p)
	var workers sync.WaitGroup
	for i := range uint64(4) {
		workers.Go(func() {
			for _, handoff := range raced {
				recorder.AcceptHandoff(handoff)
			}
			for job := range uint64(jobs) {
				runJob(p, int(i)+1, i == seed%4 && job == seed%jobs)
			}
		})
	}
	workers.Wait()
	if recorder.Complete() != nil {
		os.Exit(1)
	}
}
