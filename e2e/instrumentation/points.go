// Every kind of capture, for test_instrumentation.py. marked_sources.py says how to read the comments.
package main

import (
	"container/list"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"rules_formal/recorder"
)

type kind uint8

type pool struct {
	mu sync.RWMutex
	// state free: guard=p.mu
	free int
	// state label: guard=p.mu
	label string
	id    int
	// state rows: guard=p.mu
	rows map[int]any
	// state jobs: guard=p.mu fields=size
	jobs list.List
}

type row struct {
	kinds map[kind]struct{}
	next  *row
	done  chan<- bool
}

type job struct {
	size    int
	started float64
}

func (p *pool) giveLocked() {
	// step helper: commit observe=free
	p.free++
}

func (p *pool) put(key int, value any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// step put: commit observe=rows,jobs parameters=b:key,a:true actor= operation=
	p.rows[key] = value
}

func (p *pool) fill() {
	// step fill:
	p.jobs.PushBack(&job{4, 0.5})
}

func shared() {
	// step shared: commit
	// also shared: commit
	assert(true)
}

func (p *pool) take(size kind, count int, isUrgent bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// step take: invoke observe=free arguments=count,isUrgent actor=p.id operation=$call
	// step take: commit observe=free,label arguments=count,isUrgent operation=$call entity=size
	p.free -= count
}

func (other *pool) read(unlock func()) {
	other.mu.RLock()
	// step read: commit observe=free guard=other.mu entity=other
	unlock()
}

func fail(should bool) {
	if should {
		panic("failed")
	}
}

func panics(work func()) (did bool) {
	defer func() { did = recover() == "failed" }()
	work()
	return false
}

func assert(holds bool) {
	if !holds {
		panic("the copy does not behave as the original")
	}
}

func call(work func()) {
	// step call: fault; complete
	work()
}

func closing(id int, fails bool) {
	// step closing: invoke actor=id
	fail(fails)
}

func acquire(id int) int {
	fail(id == 0)
	return id
}

func with(id int, bodyFails, closeFails bool) {
	// step outer: cleanup
	defer closing(9, false)
	// step inner: cleanup entity=id; fault
	defer closing(acquire(id), closeFails)
	id += 10
	fail(bodyFails)
}

func recovers(again bool) (recovered any) {
	// step recovers: cleanup; fault
	defer func() {
		recovered = recover()
		fail(again)
	}()
	panic("first")
}

func mark(who any) {
	// step mark: commit actor=who hook=before
	assert(who != nil)
}

func hooked(who string) int {
	// step hooked: invoke actor=who hook=after
	return 1
}

func misread(p *pool) {
	// step misread: commit actor=p.id
	assert(p == nil)
}

func elsewhere(work func()) {
	var done sync.WaitGroup
	done.Add(1)
	go func() {
		defer done.Done()
		work()
	}()
	done.Wait()
}

func everything() {
	p := &pool{free: 3, label: "a\"\\\né😀", id: 5, rows: map[int]any{}}
	// expect take.invoke actor=5 operation="call:1" arguments=[2,true] free=3 guard=1
	// expect take.commit operation="call:1" entity=7 arguments=[2,true] free=1 label="a\"\\\né😀" guard=1
	p.take(7, 2, true)
	// expect read.commit entity="object:1" free=1 guard=1; read.commit entity="object:2" free=0 guard=2
	// expect read.commit entity="object:1" free=1 guard=1
	for _, each := range []*pool{p, {}, p} {
		each.read(func() {})
	}

	// expect call.complete; call.fault; call.fault thread=2
	call(func() {})
	assert(panics(func() { call(func() { fail(true) }) }))
	elsewhere(func() { call(runtime.Goexit) })

	// expect closing.invoke actor=1; inner.cleanup entity=11; closing.invoke actor=9; outer.cleanup
	with(1, false, false)
	// expect closing.invoke actor=2; inner.cleanup entity=12; closing.invoke actor=9; outer.cleanup
	assert(panics(func() { with(2, true, false) }))
	// expect closing.invoke actor=3; inner.fault; closing.invoke actor=9; outer.cleanup
	assert(panics(func() { with(3, false, true) }))
	// expect closing.invoke actor=4; inner.fault; closing.invoke actor=9; outer.cleanup
	assert(panics(func() { with(4, true, true) }))
	// expect closing.invoke actor=9; outer.cleanup
	assert(panics(func() { with(0, false, false) }))
	// expect recovers.cleanup; recovers.fault
	assert(recovers(false) == "first" && panics(func() { recovers(true) }))

	// expect mark.commit actor="relayed" causes=["recovers"] thread=3; mark.commit actor="again" thread=3
	handoff := recorder.CaptureHandoff()
	elsewhere(func() {
		recorder.AcceptHandoff(handoff)
		handoff = recorder.CaptureHandoff()
	})
	elsewhere(func() {
		recorder.AcceptHandoff(handoff)
		mark("relayed")
		mark("again")
	})

	// expect hooked.invoke actor="w"; mark.commit actor="t::hooked/invoke/w"; call.complete; mark.commit actor="m"
	recorder.SetHook(func(step, point, actor string) {
		if step == "t::hooked" {
			mark(step + "/" + point + "/" + actor)
		} else if actor == "m" {
			call(func() {})
		}
	})
	hooked("w")
	mark("m")

	// The reads above left it locked.
	// expect helper.commit free=2 guard=1
	p.giveLocked()
	p.mu.RUnlock()
	p.mu.RUnlock()
	done := make(chan bool)
	p.fill()
	// expect put.commit actor=null operation=null arguments=[true,1] guard=1 jobs=[{"size":4}]
	// and rows={"#map":[[1,[{"kinds":{"#set":[7]},"next":null,"done":"object:3"},"object:1"]]]}
	p.put(1, []any{row{map[kind]struct{}{7: {}}, nil, done}, p})
	// expect mark.commit actor="object:3"
	mark(done)
}

func main() {
	switch append(os.Args, "")[1] {
	case "":
		everything()
	case "unused_handoff":
		mark("a")
		recorder.AcceptHandoff(recorder.CaptureHandoff())
	case "late_event":
		mark("a")
		assert(recorder.Complete() == nil)
		mark("b")
		return
	case "bad_value":
		mark(1.5)
	case "bad_state":
		(&pool{rows: map[int]any{}}).put(1, []float64{0.5})
	case "unheld_helper":
		(&pool{}).giveLocked()
	case "several":
		mark("a")
		shared()
		handoff := recorder.CaptureHandoff()
		elsewhere(func() {
			recorder.AcceptHandoff(handoff)
			mark("relayed")
			shared()
		})
	case "killed":
		mark("a")
		fmt.Fprintln(os.Stderr, "ready")
		time.Sleep(100 * time.Second)
	case "failed_hook":
		mark("a")
		recorder.SetHook(func(string, string, string) { fail(true) })
		assert(panics(func() { mark("b") }))
	case "misread":
		mark("a")
		panics(func() { misread(nil) })
	case "released_guard":
		p := &pool{}
		p.read(p.mu.RUnlock)
	}
	_, _, line, _ := runtime.Caller(0)
	fmt.Fprintln(os.Stderr, "line", line)
	if recorder.Complete() != nil {
		os.Exit(1)
	}
}
