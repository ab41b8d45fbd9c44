package driver

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// encoder appends JSON: the reverse of [As].
type encoder struct {
	// Then nil is None, and a named struct is a constructor.
	forDafny bool
}

// encoded is JSON already.
type encoded string

func (e encoder) value(out []byte, value reflect.Value) []byte {
	kind := value.Kind()
	if kind == reflect.Invalid || (kind == reflect.Pointer || kind == reflect.Interface) && value.IsNil() {
		if !e.forDafny {
			panic(misuse("the model has no value for nil"))
		}
		return append(out, "null"...)
	}
	switch known := value.Interface().(type) {
	case encoded:
		return append(out, known...)
	case *big.Int:
		return known.Append(out, 10)
	case big.Int:
		return known.Append(out, 10)
	case Set:
		return e.tagged(out, "#set", []any(known))
	case Map:
		pairs := make([][2]any, len(known))
		for index, entry := range known {
			pairs[index] = [2]any{entry.Key, entry.Value}
		}
		return e.tagged(out, "#map", pairs)
	case Unserializable:
		return e.tagged(out, "#unserializable", string(known))
	case encoding.TextMarshaler:
		text, err := known.MarshalText()
		if err != nil {
			panic(malformed(err.Error()))
		}
		return quoted(out, string(text))
	}
	switch {
	case value.CanInt():
		return strconv.AppendInt(out, value.Int(), 10)
	case value.CanUint():
		return strconv.AppendUint(out, value.Uint(), 10)
	}
	switch kind {
	case reflect.Bool:
		return strconv.AppendBool(out, value.Bool())
	case reflect.String:
		return quoted(out, value.String())
	case reflect.Pointer, reflect.Interface:
		return e.value(out, value.Elem())
	case reflect.Slice, reflect.Array:
		return e.list(out, value.Len(), value.Index)
	case reflect.Map:
		return e.mapping(out, value)
	case reflect.Struct:
		return e.structure(out, value)
	}
	panic(misuse(fmt.Sprintf("the model has no value of type %v", value.Type())))
}

func quoted(out []byte, text string) []byte {
	if !utf8.ValidString(text) {
		panic(malformed(fmt.Sprintf("%q is not valid Unicode", text)))
	}
	literal, _ := json.Marshal(text) // It takes every string.
	return append(out, literal...)
}

func (e encoder) tagged(out []byte, tag string, content any) []byte {
	return e.record(out, Map{{tag, content}})
}

func (e encoder) list(out []byte, length int, item func(int) reflect.Value) []byte {
	out = append(out, '[')
	for index := 0; index < length; index++ {
		if index > 0 {
			out = append(out, ',')
		}
		out = e.value(out, item(index))
	}
	return append(out, ']')
}

func (e encoder) record(out []byte, members Map) []byte {
	out = append(out, '{')
	for index, member := range members {
		if index > 0 {
			out = append(out, ',')
		}
		out = e.value(append(quoted(out, member.Key.(string)), ':'), reflect.ValueOf(member.Value))
	}
	return append(out, '}')
}

func (e encoder) mapping(out []byte, value reflect.Value) []byte {
	entries, keys, seen := Map{}, Set{}, map[encoded]bool{}
	for each := value.MapRange(); each.Next(); {
		// A map tells pointers to equal values apart, and the check would miss that there are two.
		key, text := each.Key().Interface(), encoded(e.value(nil, each.Key()))
		if seen[text] {
			panic(misuse(fmt.Sprintf("a set or a map has %s twice, and the model would see it once", text)))
		}
		seen[text] = true
		if _, isText := key.(string); !isText {
			key = text
		}
		entries, keys = append(entries, Entry{key, each.Value().Interface()}), append(keys, key)
	}
	isNoFieldName := func(key any) bool {
		name, isText := key.(string)
		return !isText || strings.HasPrefix(name, "#")
	}
	switch {
	case isSet(value.Type()):
		return e.value(out, reflect.ValueOf(keys))
	case slices.ContainsFunc(keys, isNoFieldName):
		return e.value(out, reflect.ValueOf(entries))
	}
	return e.record(out, entries)
}

func (e encoder) structure(out []byte, value reflect.Value) []byte {
	members, inOrder := Map{}, []any{}
	for _, each := range fieldsOf(value.Type()) {
		member := value.Field(each.index).Interface()
		members, inOrder = append(members, Entry{each.name, member}), append(inOrder, member)
	}
	if name, _, _ := strings.Cut(value.Type().Name(), "["); e.forDafny && name != "" {
		return e.tagged(out, name, inOrder)
	}
	return e.record(out, members)
}
