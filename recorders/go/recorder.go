// Package recorder records the events of instrumented copies, for tla_trace_check.
//
// A harness calls Complete once its work is joined, and may use SetHook and hand-offs. The rest is for the copies.
// Recording never panics: a failure is kept, and Complete returns it and leaves the trace unfinished.
package recorder

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

const bufferBytes = 1 << 16

type goroutine struct {
	last     uint64
	accepted []uint64
	unused   bool
}

var (
	mutex      sync.Mutex // Guards all in this group.
	bindingID  string
	output     *os.File
	buffer     []byte // Whole lines only, so that the program's own output never splits one.
	events     uint64
	goroutines = map[uint64]goroutine{}
	guards     = map[uintptr]int{}
	objects    = map[any]int{} // It keeps them alive, so that no address is used twice.
	failure    error
	complete   bool
)

var (
	hook  atomic.Pointer[func(step, point, actor string)]
	calls atomic.Uint64
)

// Complete finishes the trace. It fails if there is no event, an accepted hand-off is unused, or recording failed.
func Complete() error {
	mutex.Lock()
	defer mutex.Unlock()
	if complete {
		fail("the trace was completed twice")
	} else if events == 0 {
		fail("no event was recorded. Was the program built from the instrumented copies?")
	}
	for _, state := range goroutines {
		if state.unused {
			fail("a goroutine accepted a hand-off, and recorded no event after it")
		}
	}
	if failure == nil {
		buffer = fmt.Appendf(buffer, "{\"end\":{\"events\":%d}}\n", events)
	}
	complete = true
	flush()
	return failure
}

// SetHook has callback called at each capture with a "hook", on the goroutine that reached it.
func SetHook(callback func(step, point, actor string)) { hook.Store(&callback) }

// A Handoff stands for all that one goroutine had recorded at some moment.
type Handoff struct{ causes []uint64 }

// CaptureHandoff is called before passing work to another goroutine. Send its result along.
func CaptureHandoff() Handoff {
	id := goroutineID()
	mutex.Lock()
	defer mutex.Unlock()
	state, known := goroutines[id]
	causes := slices.Clone(state.accepted)
	if state.last != 0 {
		causes = append(causes, state.last)
	}
	if known {
		state.unused = false
		goroutines[id] = state
	}
	return Handoff{causes}
}

// AcceptHandoff orders this goroutine's next event after all that handoff stands for.
func AcceptHandoff(handoff Handoff) {
	if len(handoff.causes) == 0 {
		return
	}
	id := goroutineID()
	mutex.Lock()
	defer mutex.Unlock()
	state := goroutines[id]
	causes := append(state.accepted, handoff.causes...)
	slices.Sort(causes)
	goroutines[id] = goroutine{state.last, slices.Compact(causes), true}
}

// Go tells a goroutine's number only in a stack trace, which begins "goroutine 12 [".
func goroutineID() (id uint64) {
	var header [32]byte
	for _, digit := range header[len("goroutine "):runtime.Stack(header[:], false)] {
		if digit == ' ' {
			break
		}
		id = id*10 + uint64(digit-'0')
	}
	return id
}

func fail(cause string) {
	if failure == nil {
		failure = errors.New(cause)
		fmt.Fprintln(os.Stderr, "rules_formal recorder:", cause)
	}
}

func flush() {
	if output != nil {
		if _, err := output.Write(buffer); err != nil {
			fail("cannot write the trace: " + err.Error())
		}
	}
	buffer = buffer[:0]
}

func begin(binding string) {
	bindingID, output = binding, os.Stdout
	buffer = fmt.Appendf(buffer, "{\"header\":{\"version\":1,\"binding_id\":%q}}\n", binding)
	if directory := os.Getenv("FORMAL_TRACE_DIR"); directory != "" {
		var err error
		if output, err = os.CreateTemp(directory, "trace-*.ndjson"); err != nil {
			fail("cannot create the trace: " + err.Error())
		}
	}
}

func record(e *Builder) {
	id := goroutineID()
	mutex.Lock()
	defer mutex.Unlock()
	if events == 0 {
		begin(e.binding)
	} else if bindingID != e.binding {
		fail("the program holds instrumented copies of two different bindings")
	}
	if e.failure != "" {
		fail(e.step + ": " + e.failure)
	}
	events++
	buffer = strconv.AppendUint(append(buffer, `{"sequence":`...), events, 10)
	buffer = append(append(buffer, e.fields...), e.closer...)
	if e.guard != 0 {
		buffer = strconv.AppendInt(append(buffer, `,"guard":`...), number(guards, e.guard), 10)
	}
	if causes := goroutines[id].accepted; len(causes) > 0 {
		buffer = append(append(buffer, `,"causes":`...), strings.ReplaceAll(fmt.Sprint(causes), " ", ",")...)
	}
	goroutines[id] = goroutine{last: events}
	buffer = append(strconv.AppendUint(append(buffer, `,"thread":`...), id, 10), "}\n"...)
	// An event after the end must reach the file, so that the check refuses the trace.
	if complete || len(buffer) >= bufferBytes {
		flush()
	}
}

func number[K comparable](numbers map[K]int, key K) int64 {
	if numbers[key] == 0 {
		numbers[key] = len(numbers) + 1
	}
	return int64(numbers[key])
}

// Call names one call of an instrumented function.
func Call() string { return "call:" + strconv.FormatUint(calls.Add(1), 10) }

// A Builder takes an event's identities, then its arguments, then its observations.
type Builder struct {
	binding, step, point, hook, failure string
	fields                              []byte
	closer                              string // Ends the list or object that fields is in.
	actor                               []byte
	guard                               uintptr
}

// Event begins an event.
func Event(binding, step, point string) *Builder {
	e := &Builder{binding: binding, step: step, point: point, fields: make([]byte, 0, 192)}
	e.write(`,"step":"`, step, `","point":"`, point, `"`)
	return e
}

func (e *Builder) write(parts ...string) {
	for _, part := range parts {
		e.fields = append(e.fields, part...)
	}
}

func (e *Builder) enter(opener, closer string) {
	if e.closer == closer {
		e.write(",")
	} else {
		e.write(e.closer, opener)
		e.closer = closer
	}
}

func (e *Builder) value(role string, value any, identity bool) *Builder {
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		e.fields = strconv.AppendInt(e.fields, v.Int(), 10)
	case v.CanUint():
		e.fields = strconv.AppendUint(e.fields, v.Uint(), 10)
	case v.Kind() == reflect.String && utf8.ValidString(v.String()):
		e.text(v.String())
	case v.Kind() == reflect.Bool && !identity:
		e.fields = strconv.AppendBool(e.fields, v.Bool())
	case identity && hasIdentity(v):
		mutex.Lock()
		e.text("object:" + strconv.FormatInt(number(objects, value), 10))
		mutex.Unlock()
	default:
		e.write("null")
		e.failure = fmt.Sprintf("%s is this %T, which cannot be recorded: %#v", role, value, value)
	}
	return e
}

// Pointers to values of no size may all be equal.
func hasIdentity(v reflect.Value) bool {
	return (v.Kind() == reflect.Chan || v.Kind() == reflect.Pointer && v.Type().Elem().Size() > 0) && !v.IsNil()
}

func (e *Builder) text(text string) {
	e.write(`"`)
	for _, b := range []byte(text) {
		if b < ' ' || b == '"' || b == '\\' {
			e.fields = fmt.Appendf(e.fields, `\u%04x`, b)
		} else {
			e.fields = append(e.fields, b)
		}
	}
	e.write(`"`)
}

// Identity adds an integer, a string, a pointer or a channel.
func (e *Builder) Identity(key string, value any) *Builder {
	e.write(`,"`, key, `":`)
	start := len(e.fields)
	e.value(key, value, true)
	if key == "actor" {
		e.actor = e.fields[start:]
	}
	return e
}

// Argument adds an integer, a Boolean or a string.
func (e *Builder) Argument(value any) *Builder {
	e.enter(`,"arguments":[`, "]")
	return e.value("an argument", value, false)
}

// Observe adds an integer, a Boolean or a string.
func (e *Builder) Observe(state string, value any) *Builder {
	e.enter(`,"observations":{`, "}")
	e.write(`"`, state, `":`)
	return e.value(state, value, false)
}

// Guard takes the address of the held lock, or of a variable that leads to it.
func (e *Builder) Guard(lock any) *Builder {
	v := reflect.ValueOf(lock)
	for v.Kind() == reflect.Interface || v.Elem().Kind() == reflect.Pointer || v.Elem().Kind() == reflect.Interface {
		if v = v.Elem(); v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface {
			e.failure = "the guard is a lock without an address"
			return e
		}
	}
	e.guard = v.Pointer()
	// The source shows that it was locked, but not that a callee left it so.
	if lock, ok := v.Interface().(interface {
		TryLock() bool
		Unlock()
	}); ok && lock.TryLock() {
		lock.Unlock()
		e.failure = "the guard is not held"
	}
	return e
}

// Hook asks for the hook "before" or "after" the event.
func (e *Builder) Hook(when string) *Builder {
	e.hook = when
	return e
}

// Emit records the event.
func (e *Builder) Emit() {
	e.callHook("before")
	record(e)
	e.callHook("after")
}

func (e *Builder) callHook(when string) {
	if callback := hook.Load(); e.hook == when && callback != nil && *callback != nil {
		(*callback)(e.step, e.point, strings.Trim(string(e.actor), `"`))
	}
}

// A Cleanup tells how a deferred call ended, without calling it or recover: either would change what recover does there.
type Cleanup struct {
	began      bool
	unwindings int
}

// Begin is deferred so that it runs just before that call.
func (c *Cleanup) Begin() { c.began, c.unwindings = true, unwindings() }

// End is called just after it. Neither result is true if the call was never deferred.
func (c *Cleanup) End() (returned, panicked bool) {
	panicked = c.began && unwindings() > c.unwindings
	return c.began && !panicked, panicked
}

// Deferred calls run on top of each panic that is under way, so a new panic is one more frame of this kind.
func unwindings() (count int) {
	var counters [64]uintptr
	for skip, depth := 0, len(counters); depth == len(counters); skip += depth {
		depth = runtime.Callers(skip, counters[:])
		for _, counter := range counters[:depth] {
			if name := runtime.FuncForPC(counter - 1).Name(); name == "runtime.gopanic" || name == "runtime.Goexit" {
				count++
			}
		}
	}
	return count
}
