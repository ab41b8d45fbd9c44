// The drivers that test_drivers.py describes, in Go.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/big"
	"os"
	"strings"

	"rules_formal/driver"
)

var mode = os.Args[1]

// It holds stdout from before the driver starts.
var logger = log.New(os.Stdout, "", 0)

type colour string

type everything struct {
	Big    *big.Int
	Text   string
	IsSet  bool               `formal:"flag"`
	IDs    map[uint8]struct{} `formal:"ids"`
	Owners map[[2]any]map[string]struct{}
	Row    struct {
		Name  string
		Count int
	}
	Squares driver.Map
	Ages    map[string]int
	Colour  colour
	cache   int `formal:"-"`
}

func changed(given everything) everything {
	given.Big.Add(given.Big, big.NewInt(1))
	given.Text += "é"
	given.IsSet = !given.IsSet
	given.IDs[0] = struct{}{}
	given.Owners[[2]any{0, "z"}] = nil
	given.Row.Count++
	given.Squares = append(given.Squares, driver.Entry{Key: 0, Value: given.cache})
	given.Ages["#b"] = 2
	given.Colour = map[colour]colour{"Red": "Green"}[given.Colour]
	return given
}

func replay() {
	type state struct {
		Total int32
		X     any
	}
	var now state
	driver.Replay{
		Reset: func(initial state) { now = initial },
		Actions: driver.Actions{
			"Add": func(with struct{ By int32 }) error {
				fmt.Println("chatter é")
				logger.Println("more")
				now.Total += with.By
				return nil
			},
			"Echo":     func(with struct{ To any }) { now.X = with.To },
			"Change":   func(with everything) { now.X = changed(with) },
			"Halve":    func() { now.X = 0.5 },
			"Twins":    func() { now.X = map[*[1]int]struct{}{{2}: {}, {2}: {}} },
			"TwinKeys": func() { now.X = map[*[1]int]int{{2}: 0, {2}: 0} },
			"Throw":    func() { panic("out of luck é") },
			"Refuse":   func() (int, error) { return 0, errors.New("out of luck é") },
		},
		State: func() any { return now },
	}.Run()
}

type Dot struct{}

type Box struct {
	Side bool
	Name string
}

type inputs struct {
	Big   *big.Int
	Small int32
	Text  string
	Items []*big.Int
	Pair  struct {
		Flag   bool
		Letter string
	}
	Shape any
}

func mix(in inputs) (same *big.Int, positive *int32, longer string, echo [2]any, turned any) {
	fmt.Println("chatter é")
	if mode == "throws" && len(in.Items) > 1 {
		panic("out of luck é")
	}
	if in.Small > 0 {
		positive = &in.Small
	}
	if longer = in.Text + "é"; mode == "wrong" {
		longer = in.Text + "e"
	}
	switch {
	case in.Shape != "Dot":
		box := driver.As[Box](in.Shape)
		turned = Box{!box.Side, box.Name}
	case in.Pair.Flag:
		turned = Box{true, in.Text}
	default:
		turned = driver.As[Dot](in.Shape)
	}
	return in.Big, positive, longer, [2]any{in.Items, in.Pair.Letter}, turned
}

func main() {
	switch {
	case strings.HasPrefix(mode, "replay"):
		replay()
	case mode == "misreads":
		driver.Oracle(func(in struct{ Absent int }) int { return in.Absent })
	default:
		driver.Oracle(mix)
	}
}
