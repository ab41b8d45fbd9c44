// Package driver makes a Go program the driver of a tla_replay_check, with [Replay], or of a dafny_oracle_check, with
// [Oracle]. It needs only the standard library.
package driver

import (
	"fmt"
	"reflect"
	"runtime/debug"
)

// Actions has a function for each action of the model, by name.
type Actions map[string]any

// Replay says how a program follows a model:
//
//	var counter *Counter
//	driver.Replay{
//		Reset:   func(initial struct{ Total int }) { counter = NewCounter(initial.Total) },
//		Actions: driver.Actions{"Add": func(with struct{ Amount int }) { counter.Add(with.Amount) }},
//		State:   func() any { return map[string]any{"total": counter.Total()} },
//	}.Run()
//
// Reset and each action take nothing, or one value that [As] fills with the model's variables or the action's
// arguments. If one panics, or its last result is an error other than nil, the replay ends.
type Replay struct {
	// Reset starts afresh, in the model's initial state.
	Reset   any
	Actions Actions
	// State gives a struct or a map, with an entry for each of the model's variables.
	State func() any
}

// Run serves the check until it is done. From here on, what the program prints goes to stderr.
func (r Replay) Run() {
	if r.Reset == nil || r.State == nil {
		fail("a Replay needs Reset and State")
	}
	serve(func(request map[string]any) []byte {
		switch request["proto_step"] {
		case "initial_state":
			variables := request["state"].(map[string]any)
			delete(variables, "action_taken")
			perform("Reset", r.Reset, variables)
		case "next_step":
			name := request["action"].(string)
			if r.Actions[name] == nil {
				fail("the driver has no action %q, only %q", name, names(r.Actions))
			}
			perform(name, r.Actions[name], request["parameters"])
		default:
			return nil
		}
		defer blame("State")
		return append(encoder{}.value([]byte(`{"proto_step":"report_state","state":`), reflect.ValueOf(r.State())), '}')
	})
}

func perform(name string, function, arguments any) {
	defer blame(name)
	if _, err := call(function, arguments); err != nil {
		fail("%s failed: %v", name, err)
	}
}

// blame ends the program on a panic. The cause comes last, since the check shows the end of stderr.
func blame(name string) {
	switch cause := recover().(type) {
	case nil:
	case misuse, malformed, Skip:
		fail("%s failed: %v", name, cause)
	default:
		fail("%s%s failed: %v", debug.Stack(), name, cause)
	}
}

// call passes arguments to a user's function, and separates a last result of type error from the others.
func call(function, arguments any) ([]reflect.Value, error) {
	callee := reflect.ValueOf(function)
	if callee.Kind() != reflect.Func || callee.Type().NumIn() > 1 || callee.Type().IsVariadic() {
		panic(misuse(fmt.Sprintf("expected a function that takes one struct or nothing, but found %T", function)))
	}
	var parameters []reflect.Value
	if callee.Type().NumIn() == 1 {
		parameters = append(parameters, decode(arguments, callee.Type().In(0)))
	}
	results := callee.Call(parameters)
	last := len(results) - 1
	if last < 0 || !callee.Type().Out(last).Implements(reflect.TypeFor[error]()) {
		return results, nil
	}
	if results[last].IsZero() {
		return results[:last], nil
	}
	return nil, results[last].Interface().(error)
}
