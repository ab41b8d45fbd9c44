// A ring buffer, and a driver for it that uses no library: only the protocol in docs/replay.md.
package main

import (
	"encoding/json"
	"os"
)

const capacity = 3

type ring struct {
	slots        [capacity]int
	first, count int
}

func (r *ring) push(item int) {
	if r.count == capacity {
		r.pop()
	}
	r.slots[(r.first+r.count)%capacity] = item
	r.count++
}

func (r *ring) pop() {
	r.first = (r.first + 1) % capacity
	r.count--
}

func (r *ring) items() []int {
	items := []int{}
	for i := 0; i < r.count; i++ {
		items = append(items, r.slots[(r.first+i)%capacity])
	}
	return items
}

type message struct {
	Step       string `json:"proto_step"`
	Action     string `json:"action"`
	Parameters struct {
		Item struct {
			Value int `json:"#bigint,string"`
		} `json:"item"`
	} `json:"parameters"`
}

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var queue ring
	for requests.More() {
		var request message
		if err := requests.Decode(&request); err != nil {
			panic(err)
		}
		switch {
		case request.Step == "initial_state":
			queue = ring{}
		case request.Step != "next_step":
			continue
		case request.Action == "Push":
			queue.push(request.Parameters.Item.Value)
		default:
			queue.pop()
		}
		state := map[string]any{"queue": queue.items()}
		if err := replies.Encode(map[string]any{"proto_step": "report_state", "state": state}); err != nil {
			panic(err)
		}
	}
}
