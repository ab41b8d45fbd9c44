package driver

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Set is a set whose items need not be comparable. A map[T]struct{} is a set too.
type Set []any

// Map is a function whose keys need not be comparable.
type Map []Entry

// Entry is a key of a [Map], and its value.
type Entry struct{ Key, Value any }

// Unserializable is a value that the checker could only name, such as Nat.
type Unserializable string

// misuse is a fault of the driver, and not of the code that it drives.
type misuse string

// malformed is a value of a good type that no model has.
type malformed string

// fromJSON replaces the tagged objects of ITF.
func fromJSON(value any) any {
	switch value := value.(type) {
	case json.Number:
		return integer(string(value))
	case []any:
		for index, item := range value {
			value[index] = fromJSON(item)
		}
	case map[string]any:
		for name, member := range value {
			switch name {
			case "#bigint":
				return integer(member.(string))
			case "#tup":
				return fromJSON(member)
			case "#set":
				return Set(fromJSON(member).([]any))
			case "#map":
				entries := Map{}
				for _, pair := range fromJSON(member).([]any) {
					entries = append(entries, Entry{pair.([]any)[0], pair.([]any)[1]})
				}
				return entries
			case "#unserializable":
				return Unserializable(member.(string))
			}
			value[name] = fromJSON(member)
		}
	}
	return value
}

func integer(digits string) *big.Int {
	number, isInteger := new(big.Int).SetString(digits, 10)
	if !isInteger {
		fail("cannot read the check's message: %s is no integer", digits)
	}
	return number
}

func names(members map[string]any) []string {
	var all []string
	for name := range members {
		all = append(all, name)
	}
	slices.Sort(all)
	return all
}

func isSet(mapType reflect.Type) bool { return mapType.Elem() == reflect.TypeFor[struct{}]() }

type field struct {
	index int
	// The model's name for it.
	name string
}

func fieldsOf(structType reflect.Type) []field {
	var fields []field
	for index := 0; index < structType.NumField(); index++ {
		declared := structType.Field(index)
		name := declared.Tag.Get("formal")
		if name == "-" {
			continue
		}
		if !declared.IsExported() {
			panic(misuse(fmt.Sprintf("export the field %s of %v, or tag it `formal:\"-\"`", declared.Name, structType)))
		}
		if name == "" {
			first, size := utf8.DecodeRuneInString(declared.Name)
			name = string(unicode.ToLower(first)) + declared.Name[size:]
		}
		fields = append(fields, field{index, name})
	}
	return fields
}
