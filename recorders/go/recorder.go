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

const (
	bufferBytes = 1 << 16
	maxDepth    = 100
)

// A trace has the events of one binding.
type trace struct {
	binding string
	output  *os.File
	buffer  []byte // Whole lines only, so that the program's own output never splits one.
	events  uint64
}

// A cause is an event that others follow.
type cause struct {
	trace    *trace
	sequence uint64
}

type goroutine struct {
	last     []cause // One in each trace.
	accepted []cause
	unused   bool
}

// An object is what a pointer or a channel refers to. A struct and its first field differ only in type.
type object struct {
	address any
	kind    reflect.Type
}

var (
	mutex      sync.Mutex // Guards all in this group.
	traces     []*trace
	goroutines = map[uint64]*goroutine{}
	guards     = map[uintptr]int{}
	objects    = map[object]int{} // It keeps them alive, so that no address is used twice.
	failure    error
	complete   bool
)

var (
	hook  atomic.Pointer[func(step, point, actor string)]
	calls atomic.Uint64
	begun atomic.Uint64 // The program may recover from a panic that cuts an event short.
	// Whether a goroutine has accepted a hand-off, which its next event must settle.
	hasHandoffs atomic.Bool
)

// Complete finishes each trace. It fails if there is no event, an accepted hand-off is unused, or recording failed.
func Complete() error {
	mutex.Lock()
	defer mutex.Unlock()
	var recorded uint64
	for _, t := range traces {
		recorded += t.events
	}
	if complete {
		fail("the trace was completed twice")
	} else if begun.Load() != recorded {
		fail("an event is lost: reading a value or a hook panicked, or its goroutine was not joined")
	} else if len(traces) == 0 {
		fail("no event was recorded. Was the program built from the instrumented copies?")
	}
	for _, state := range goroutines {
		if state.unused {
			fail("a goroutine accepted a hand-off, and recorded no event after it")
		}
	}
	for _, t := range traces {
		if failure == nil {
			t.buffer = fmt.Appendf(t.buffer, "{\"end\":{\"events\":%d}}\n", t.events)
		}
		t.flush()
	}
	complete = true
	return failure
}

// SetHook has callback called at each capture with a "hook", on the goroutine that reached it.
func SetHook(callback func(step, point, actor string)) { hook.Store(&callback) }

// A Handoff stands for all that one goroutine had recorded at some moment.
type Handoff struct{ causes []cause }

// CaptureHandoff is called before passing work to another goroutine. Send its result along.
func CaptureHandoff() Handoff {
	id := goroutineID()
	mutex.Lock()
	defer mutex.Unlock()
	state := goroutines[id]
	if state == nil {
		return Handoff{}
	}
	state.unused = false
	return Handoff{append(slices.Clone(state.accepted), state.last...)}
}

// AcceptHandoff orders this goroutine's next event after all that handoff stands for.
func AcceptHandoff(handoff Handoff) {
	if len(handoff.causes) == 0 {
		return
	}
	id := goroutineID()
	hasHandoffs.Store(true)
	mutex.Lock()
	defer mutex.Unlock()
	state := goroutineOf(id)
	state.unused = true
	for _, each := range handoff.causes {
		if !slices.Contains(state.accepted, each) {
			state.accepted = append(state.accepted, each)
		}
	}
}

func goroutineOf(id uint64) *goroutine {
	state := goroutines[id]
	if state == nil {
		state = &goroutine{}
		goroutines[id] = state
	}
	return state
}

// Go tells a goroutine's number only in a stack trace, which begins "goroutine 12 [".
type stackHeader [32]byte

func goroutineID() uint64 {
	var header stackHeader
	runtime.Stack(header[:], false)
	return header.id()
}

func (header *stackHeader) id() (id uint64) {
	for _, digit := range header[len("goroutine "):] {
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

func (t *trace) flush() {
	if t.output != nil {
		if _, err := t.output.Write(t.buffer); err != nil {
			fail("cannot write the trace: " + err.Error())
		}
	}
	t.buffer = t.buffer[:0]
}

func traceOf(binding string) *trace {
	for _, t := range traces {
		if t.binding == binding {
			return t
		}
	}
	t := &trace{binding: binding}
	t.buffer = fmt.Appendf(nil, "{\"header\":{\"version\":1,\"binding_id\":%q}}\n", binding)
	if directory := os.Getenv("FORMAL_TRACE_DIR"); directory != "" {
		var err error
		if t.output, err = os.CreateTemp(directory, "trace-*.ndjson"); err != nil {
			fail("cannot create the trace: " + err.Error())
		}
	} else if len(traces) == 0 {
		t.output = os.Stdout
	} else {
		fail("a program that records for several bindings needs $FORMAL_TRACE_DIR")
	}
	traces = append(traces, t)
	return t
}

// record takes 0 for a goroutine that was not asked for its number.
func record(e *Builder, id uint64) {
	mutex.Lock()
	defer mutex.Unlock()
	t := traceOf(e.binding)
	if e.failure != "" {
		fail(e.step + ": " + e.failure)
	}
	t.events++
	line := strconv.AppendUint(append(t.buffer, `{"sequence":`...), t.events, 10)
	line = append(append(line, e.fields...), e.closer...)
	if e.guard != 0 {
		line = strconv.AppendInt(append(line, `,"guard":`...), number(guards, e.guard), 10)
	}
	if id != 0 {
		if causes := goroutineOf(id).advance(t); len(causes) > 0 {
			line = append(append(line, `,"causes":`...), strings.ReplaceAll(fmt.Sprint(causes), " ", ",")...)
		}
	}
	if e.isSerial {
		id = 0
	}
	t.buffer = append(strconv.AppendUint(append(line, `,"thread":`...), id, 10), "}\n"...)
	// The check must see that a killed program began a trace, and that an event came after the end.
	if t.events == 1 || complete || len(t.buffer) >= bufferBytes {
		t.flush()
	}
}

// advance makes the trace's newest event this goroutine's, and returns the accepted events that it follows.
func (state *goroutine) advance(t *trace) (causes []uint64) {
	isOfTrace := func(each cause) bool { return each.trace == t }
	for _, each := range state.accepted {
		if isOfTrace(each) {
			causes = append(causes, each.sequence)
		}
	}
	slices.Sort(causes)
	state.accepted, state.unused = slices.DeleteFunc(state.accepted, isOfTrace), false
	state.last = append(slices.DeleteFunc(state.last, isOfTrace), cause{t, t.events})
	return causes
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
	isSerial                            bool
	stack                               stackHeader
	space                               [192]byte // Saves most events an allocation.
}

// Event begins an event.
func Event(binding, step, point string) *Builder {
	begun.Add(1)
	e := &Builder{binding: binding, step: step, point: point}
	e.fields = e.space[:0]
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

// value writes structs whole, and a pointer as its identity. With kept, it writes just those fields of both.
func (e *Builder) value(role string, v reflect.Value, kept []string, depth int) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	inner := func(part reflect.Value) { e.value(role, part, kept, depth+1) }
	switch kind := v.Kind(); {
	case e.failure != "" || kind == reflect.Invalid || (kind == reflect.Pointer || kind == reflect.Chan) && v.IsNil():
		e.write("null")
	case depth > maxDepth:
		e.refuse(role + " is nested too deeply, or contains itself")
	case v.CanInt():
		e.fields = strconv.AppendInt(e.fields, v.Int(), 10)
	case v.CanUint():
		e.fields = strconv.AppendUint(e.fields, v.Uint(), 10)
	case kind == reflect.String && utf8.ValidString(v.String()):
		e.text(v.String())
	case kind == reflect.Bool:
		e.fields = strconv.AppendBool(e.fields, v.Bool())
	case kind == reflect.Slice || kind == reflect.Array:
		e.list("[", v.Len(), "]", func(index int) { inner(v.Index(index)) })
	case kind == reflect.Map && v.Type().Elem().Size() == 0:
		entries := v.MapRange()
		e.list(`{"#set":[`, v.Len(), "]}", func(int) { entries.Next(); inner(entries.Key()) })
	case kind == reflect.Map:
		entries := v.MapRange()
		e.list(`{"#map":[`, v.Len(), "]}", func(int) {
			entries.Next()
			pair := [...]reflect.Value{entries.Key(), entries.Value()}
			e.list("[", 2, "]", func(index int) { inner(pair[index]) })
		})
	case isLinkedList(v.Type()):
		// Reflection calls no method of an unexported field.
		element := v.FieldByName("root")
		e.list("[", int(v.FieldByName("len").Int()), "]", func(int) {
			element = element.FieldByName("next").Elem()
			inner(element.FieldByName("Value"))
		})
	case kind == reflect.Struct:
		names := keptFields(v.Type(), kept)
		if len(names) == 0 {
			names = allFields(v.Type())
		}
		e.list("{", len(names), "}", func(index int) {
			e.write(`"`, names[index], `":`)
			inner(v.FieldByName(names[index]))
		})
	case kind == reflect.Pointer && (isLinkedList(v.Type().Elem()) || len(keptFields(v.Type().Elem(), kept)) > 0):
		inner(v.Elem())
	case hasIdentity(v):
		e.object(v)
	default:
		e.refuse(fmt.Sprintf("%s has this %s, which cannot be recorded: %#v", role, v.Type(), v))
	}
}

func isLinkedList(kind reflect.Type) bool {
	return kind.PkgPath() == "container/list" && kind.Name() == "List"
}

func allFields(kind reflect.Type) (names []string) {
	for index := 0; index < kind.NumField(); index++ {
		if name := kind.Field(index).Name; name != "_" {
			names = append(names, name)
		}
	}
	return names
}

func keptFields(kind reflect.Type, kept []string) []string {
	if len(kept) == 0 || kind.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(allFields(kind), func(name string) bool { return !slices.Contains(kept, name) })
}

func (e *Builder) list(opener string, length int, closer string, item func(index int)) {
	e.write(opener)
	for index := 0; index < length; index++ {
		if index > 0 {
			e.write(",")
		}
		item(index)
	}
	e.write(closer)
}

func (e *Builder) object(v reflect.Value) {
	mutex.Lock()
	defer mutex.Unlock()
	e.text("object:" + strconv.FormatInt(number(objects, object{v.UnsafePointer(), v.Type().Elem()}), 10))
}

func (e *Builder) refuse(cause string) {
	e.write("null")
	if e.failure == "" {
		e.failure = cause
	}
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
	if v := reflect.ValueOf(value); hasIdentity(v) {
		e.object(v)
	} else if v.CanInt() || v.CanUint() || v.Kind() == reflect.String {
		e.value(key, v, nil, 0)
	} else {
		e.refuse(fmt.Sprintf("%s is this %T, which cannot be recorded: %#v", key, value, value))
	}
	if key == "actor" {
		e.actor = e.fields[start:]
	}
	return e
}

// Argument adds a value for the action.
func (e *Builder) Argument(value any) *Builder {
	e.enter(`,"arguments":[`, "]")
	e.value("an argument", reflect.ValueOf(value), nil, 0)
	return e
}

// Observe adds a state's value. With any fields, its structs keep only those.
func (e *Builder) Observe(state string, value any, fields ...string) *Builder {
	e.enter(`,"observations":{`, "}")
	e.write(`"`, state, `":`)
	e.value(state, reflect.ValueOf(value), fields, 0)
	return e
}

type testableLock interface {
	TryLock() bool
	Unlock()
}

// lock follows a lock's address, or that of a variable that leads to it. It notes if no goroutine holds the lock.
func (e *Builder) lock(address any) (lock uintptr, isTestable bool) {
	v := reflect.ValueOf(address)
	for v.Kind() == reflect.Interface || v.Elem().Kind() == reflect.Pointer || v.Elem().Kind() == reflect.Interface {
		if v = v.Elem(); v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface {
			e.failure = "the guard is a lock without an address"
			return 0, true
		}
	}
	testable, isTestable := v.Interface().(testableLock)
	if isTestable && testable.TryLock() {
		testable.Unlock()
		e.failure = "the guard is not held"
	}
	return v.Pointer(), isTestable
}

// Held tests a lock that only the function's caller can have taken.
func (e *Builder) Held(lock any) *Builder {
	if _, isTestable := e.lock(lock); !isTestable {
		e.failure = "this function does not take the guard, which has no TryLock to show that its caller did"
	}
	return e
}

// Guard names the observed fields' lock. The source shows that it was locked, but not that a callee left it so.
func (e *Builder) Guard(lock any) *Builder {
	e.guard, _ = e.lock(lock)
	return e
}

// Hook asks for the hook "before" or "after" the event.
func (e *Builder) Hook(when string) *Builder {
	e.hook = when
	return e
}

// Serial says that one lock orders all events of the binding, so that their goroutines would add nothing.
func (e *Builder) Serial() *Builder {
	e.isSerial = true
	return e
}

// A Goroutine keeps its number for the later events of one call of a function.
type Goroutine struct{ id uint64 }

// Emit records the event.
func (e *Builder) Emit(own *Goroutine) {
	if own.id == 0 && (!e.isSerial || hasHandoffs.Load()) {
		// This is most of an event's cost, and each frame adds to it.
		runtime.Stack(e.stack[:], false)
		own.id = e.stack.id()
	}
	e.callHook("before")
	record(e, own.id)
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
