package driver

import (
	"encoding"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
)

// As converts a value of the model to a T, and never narrows it. If it cannot, it panics, which the driver reports.
//
//   - An integer becomes any integer type, or a *big.Int.
//   - A string becomes a string, or an [encoding.TextUnmarshaler].
//   - A sequence or a tuple becomes a slice, an array, or a struct with its fields in order.
//   - A set becomes a slice or a map[T]struct{}.
//   - A function becomes a map or a [Map], in whichever form it came.
//   - A record becomes a struct. The field Free stands for `free`, unless a tag such as `formal:"is_free"` names it.
//   - A Dafny constructor becomes the struct of its name, and None or Some becomes a pointer.
//
// An `any` holds a bool, *big.Int, string, []any, map[string]any, [Set], [Map] or [Unserializable].
func As[T any](value any) (converted T) {
	reflect.ValueOf(&converted).Elem().Set(decode(value, reflect.TypeFor[T]()))
	return converted
}

func decode(value any, wanted reflect.Type) reflect.Value {
	target := reflect.New(wanted).Elem()
	if !fill(target, value) {
		panic(misuse(fmt.Sprintf("expected %v, but the model gave %s", wanted, encoder{}.value(nil, reflect.ValueOf(value)))))
	}
	return target
}

func fill(target reflect.Value, value any) bool {
	wanted, given := target.Type(), reflect.ValueOf(value)
	if given.IsValid() && given.Type().AssignableTo(wanted) {
		target.Set(given)
		return true
	}
	if number, isNumber := value.(*big.Int); isNumber && (target.CanInt() || target.CanUint()) {
		fillInteger(target, number)
		return true
	}
	if wanted == reflect.TypeFor[Map]() {
		entries, isFunction := entriesOf(value)
		target.Set(reflect.ValueOf(entries))
		return isFunction
	}
	if reader, reads := target.Addr().Interface().(encoding.TextUnmarshaler); reads {
		text, isText := value.(string)
		return isText && reader.UnmarshalText([]byte(text)) == nil
	}
	switch wanted.Kind() {
	case reflect.Bool, reflect.String:
		if given.Kind() != wanted.Kind() || given.Type() == reflect.TypeFor[Unserializable]() {
			return false
		}
		target.Set(given.Convert(wanted))
		return true
	case reflect.Pointer:
		return fillOption(target, value)
	case reflect.Slice, reflect.Array:
		return fillItems(target, value)
	case reflect.Map:
		return fillMap(target, value)
	case reflect.Struct:
		return fillStruct(target, value)
	}
	return false
}

func fillInteger(target reflect.Value, number *big.Int) {
	switch {
	case target.CanInt() && number.IsInt64() && !target.OverflowInt(number.Int64()):
		target.SetInt(number.Int64())
	case target.CanUint() && number.IsUint64() && !target.OverflowUint(number.Uint64()):
		target.SetUint(number.Uint64())
	default:
		panic(Skip(fmt.Sprintf("%v does not fit %v", number, target.Type())))
	}
}

func fillOption(target reflect.Value, value any) bool {
	if target.Type() == reflect.TypeFor[*big.Int]() {
		return false
	}
	if value == "None" {
		return true
	}
	if fields := fieldsOfConstructor("Some", value); len(fields) == 1 {
		value = fields[names(fields)[0]]
	}
	target.Set(decode(value, target.Type().Elem()).Addr())
	return true
}

func fieldsOfConstructor(name string, value any) map[string]any {
	if members, _ := value.(map[string]any); len(members) == 1 {
		fields, _ := members[name].(map[string]any)
		return fields
	}
	return nil
}

func fillItems(target reflect.Value, value any) bool {
	items, hasItems := value.([]any)
	if set, isSet := value.(Set); isSet {
		items, hasItems = set, true
	}
	if target.Kind() == reflect.Slice {
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	}
	if !hasItems || target.Len() != len(items) {
		return false
	}
	for index, item := range items {
		target.Index(index).Set(decode(item, target.Type().Elem()))
	}
	return true
}

func fillMap(target reflect.Value, value any) bool {
	wanted := target.Type()
	target.Set(reflect.MakeMap(wanted))
	put := func(key any, item reflect.Value) {
		decoded := decode(key, wanted.Key())
		if !decoded.Comparable() {
			panic(misuse(fmt.Sprintf("a %T cannot be a key of %v: take a driver.Set or a driver.Map", key, wanted)))
		}
		target.SetMapIndex(decoded, item)
	}
	if set, hasSet := value.(Set); hasSet && isSet(wanted) {
		for _, item := range set {
			put(item, reflect.ValueOf(struct{}{}))
		}
		return true
	}
	entries, isFunction := entriesOf(value)
	for _, entry := range entries {
		put(entry.Key, decode(entry.Value, wanted.Elem()))
	}
	return isFunction
}

// entriesOf also takes a sequence or a record, as TLC sends a function on 1..n or on strings.
func entriesOf(value any) (entries Map, isFunction bool) {
	switch value := value.(type) {
	case []any:
		for index, item := range value {
			entries = append(entries, Entry{big.NewInt(int64(index + 1)), item})
		}
	case map[string]any:
		for _, name := range names(value) {
			entries = append(entries, Entry{name, value[name]})
		}
	case Map:
		entries = value
	default:
		return nil, false
	}
	return entries, true
}

func fillStruct(target reflect.Value, value any) bool {
	name, fields := target.Type().Name(), fieldsOf(target.Type())
	set := func(each field, value any) {
		target.Field(each.index).Set(decode(value, target.Field(each.index).Type()))
	}
	if items, isTuple := value.([]any); isTuple && len(items) == len(fields) {
		for index, each := range fields {
			set(each, items[index])
		}
		return true
	}
	members, isRecord := value.(map[string]any)
	if !isRecord {
		return len(fields) == 0 && value == name
	}
	isField := slices.ContainsFunc(fields, func(each field) bool { return strings.EqualFold(each.name, name) })
	if inner := fieldsOfConstructor(name, value); inner != nil && !isField {
		members = inner
	}
	for _, each := range fields {
		member, isGiven := members[each.name]
		if !isGiven {
			panic(misuse(fmt.Sprintf("the model gave no %q, only %q", each.name, names(members))))
		}
		set(each, member)
	}
	return true
}
