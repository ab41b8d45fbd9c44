// Package pool limits how many jobs run at once.
package pool

import "sync"

// A Pool hands out permits.
type Pool struct {
	mu       sync.Mutex
	released sync.Cond
	free     int
	lastUser int
}

type permit struct {
	pool   *Pool
	worker int
}

// New makes a pool whose permits are all free.
func New(permits int) *Pool {
	p := &Pool{free: permits}
	p.released.L = &p.mu
	return p
}

// Run calls job while it holds a permit. A job is cancelled by a panic, as an HTTP handler is.
func (p *Pool) Run(worker int, job func()) {
	permit := p.take(worker)
	defer permit.close()
	job()
}

func (p *Pool) available() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.free == 0 {
		p.released.Wait()
	}
	return p.free
}

func (p *Pool) take(worker int) permit {
	for {
		seen := p.available()
		p.mu.Lock()
		if p.free == seen {
			p.free = seen - 1
			p.mu.Unlock()
			return permit{p, worker}
		}
		p.mu.Unlock()
	}
}

func (p *Pool) release(worker int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free++
	p.lastUser = worker
	p.released.Broadcast()
}

func (held permit) close() {
	held.pool.release(held.worker)
}
