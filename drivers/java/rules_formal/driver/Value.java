package rules_formal.driver;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A value of the model. It is immutable, can be a key, and can be given back in a state or a result. Reading it as
 * another kind ends the check, and no integer is ever narrowed. Each collection that it returns is the caller's own.
 */
public final class Value {
  /** A value that the checker could only name, such as {@code Nat}. */
  record Unserializable(String text) {}

  /** A Boolean, BigInteger, String or Unserializable, or a List, Set or Map of values. */
  final Object content;

  Value(Object content) {
    this.content = content;
  }

  public boolean asBoolean() {
    return as(Boolean.class, "a Boolean");
  }

  public int asInt() {
    return within(Integer.SIZE, "int").intValue();
  }

  public long asLong() {
    return within(Long.SIZE, "long").longValue();
  }

  public BigInteger asBigInteger() {
    return as(BigInteger.class, "an integer");
  }

  /** A string, a model value or a character. */
  public String asString() {
    return as(String.class, "a string");
  }

  /** The constant of exactly this name. */
  public <E extends Enum<E>> E asEnum(Class<E> type) {
    E[] constants = type.getEnumConstants();
    return Arrays.stream(constants).filter(constant -> constant.name().equals(content)).findFirst()
        .orElseThrow(() -> misread("one of " + Arrays.toString(constants)));
  }

  /** The items of a sequence, a tuple or a set. */
  public List<Value> asList() {
    return asList(item -> item);
  }

  public <T> List<T> asList(Function<Value, T> read) {
    List<T> items = new ArrayList<>();
    for (Object item : as(Collection.class, "a sequence or a set")) {
      items.add(read.apply((Value) item));
    }
    return items;
  }

  public Set<Value> asSet() {
    return asSet(item -> item);
  }

  public <T> Set<T> asSet(Function<Value, T> read) {
    as(Set.class, "a set");
    return new LinkedHashSet<>(asList(read));
  }

  /** A function in whichever form it came: TLC sends one on {@code 1..n} as a sequence. */
  public Map<Value, Value> asMap() {
    return asMap(key -> key, value -> value);
  }

  public <K, V> Map<K, V> asMap(Function<Value, K> readKey, Function<Value, V> readValue) {
    Map<K, V> entries = new LinkedHashMap<>();
    if (content instanceof List<?> items) {
      for (int index = 0; index < items.size(); index++) {
        entries.put(readKey.apply(new Value(BigInteger.valueOf(index + 1))), readValue.apply((Value) items.get(index)));
      }
    } else {
      Map<?, ?> given = as(Map.class, "a function");
      given.forEach((key, value) -> entries.put(readKey.apply((Value) key), readValue.apply((Value) value)));
    }
    return entries;
  }

  /** A field of a record. */
  public Value get(String field) {
    if (content instanceof Map<?, ?> fields && fields.get(new Value(field)) instanceof Value value) {
      return value;
    }
    throw misread("a field `" + field + "`");
  }

  /** An item of a sequence or a tuple, counting from 0. */
  public Value get(int index) {
    if (content instanceof List<?> items && index >= 0 && index < items.size()) {
      return (Value) items.get(index);
    }
    throw misread("an item at index " + index);
  }

  /** The name of a Dafny constructor. Its fields are {@code get("Name").get("field")}. */
  public String tag() {
    if (content instanceof Map<?, ?> fields && fields.size() == 1) {
      return ((Value) fields.keySet().iterator().next()).asString();
    }
    return as(String.class, "a datatype");
  }

  Value without(String field) {
    Map<Value, Value> fields = asMap();
    fields.remove(new Value(field));
    return new Value(fields);
  }

  private BigInteger within(int bits, String type) {
    if (asBigInteger().bitLength() >= bits) {
      throw new Oracle.Skip(content + " does not fit " + type);
    }
    return asBigInteger();
  }

  private <T> T as(Class<T> type, String wanted) {
    if (!type.isInstance(content)) {
      throw misread(wanted);
    }
    return type.cast(content);
  }

  private Misuse misread(String wanted) {
    return new Misuse("expected " + wanted + ", but the model gave " + this);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Value value && content.equals(value.content);
  }

  @Override
  public int hashCode() {
    return content.hashCode();
  }

  /** As JSON. */
  @Override
  public String toString() {
    return JsonWriter.forTla(this);
  }
}
