package driver

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Skip is the error for an input that the function's types cannot hold. The check counts it, and tries another.
type Skip string

func (reason Skip) Error() string { return string(reason) }

// Oracle serves a dafny_oracle_check until it is done:
//
//	driver.Oracle(func(in struct{ Low, High int32 }) int32 { return Middle(in.Low, in.High) })
//
// The function takes one value that [As] fills with the inputs, and returns Dafny's results in order. A panic, or a last
// result that is an error other than nil or a [Skip], differs from Dafny's result. What it prints goes to stderr.
func Oracle(function any) {
	serve(func(request map[string]any) []byte { return answer(function, request["inputs"]) })
}

func answer(function, inputs any) (reply []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = noResult(cause)
		}
	}()
	results, err := call(function, inputs)
	if err != nil {
		return noResult(err)
	}
	reply, writer := []byte(`{"result":`), encoder{forDafny: true}
	if len(results) == 1 {
		return append(writer.value(reply, results[0]), '}')
	}
	return append(writer.list(reply, len(results), func(index int) reflect.Value { return results[index] }), '}')
}

func noResult(cause any) []byte {
	// This must not pass for a defect of the function.
	if _, isMisuse := cause.(misuse); isMisuse {
		fail("%v", cause)
	}
	kind := "error"
	if err, isError := cause.(error); isError && errors.As(err, new(Skip)) {
		kind = "skip"
	}
	return encoder{}.value(nil, reflect.ValueOf(map[string]string{kind: strings.ToValidUTF8(fmt.Sprint(cause), "\uFFFD")}))
}
