package rules_formal.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Writes a Java value as the JSON of a model's value. */
final class JsonWriter {
  private static final Set<Class<?>> PLAIN =
      Set.of(Boolean.class, Byte.class, Short.class, Integer.class, Long.class, BigInteger.class);

  private final StringBuilder out = new StringBuilder();
  /** Then null is None, and a record is a constructor. */
  private final boolean isForDafny;

  private JsonWriter(boolean isForDafny, Object value) {
    this.isForDafny = isForDafny;
    write(value);
  }

  static String forTla(Object value) {
    return new JsonWriter(false, value).out.toString();
  }

  static String forDafny(Object value) {
    return new JsonWriter(true, value).out.toString();
  }

  private void write(Object value) {
    if (value == null) {
      if (!isForDafny) {
        throw new Misuse("the model has no value for null");
      }
      out.append("null");
    } else if (value instanceof Value given) {
      write(given.content);
    } else if (PLAIN.contains(value.getClass())) {
      out.append(value);
    } else if (value instanceof CharSequence || value instanceof Character) {
      quote(value.toString());
    } else if (value instanceof Enum<?> constant) {
      quote(constant.name());
    } else if (value instanceof Value.Unserializable named) {
      tagged("#unserializable", named.text());
    } else if (value instanceof Set<?> items) {
      Set<String> seen = new HashSet<>();
      out.append("{\"#set\":");
      separated('[', items, item -> writeOnce(item, seen), ']');
      out.append('}');
    } else if (value instanceof Collection<?> items) {
      separated('[', items, this::write, ']');
    } else if (value.getClass().isArray()) {
      write(IntStream.range(0, Array.getLength(value)).mapToObj(index -> Array.get(value, index)).toList());
    } else if (value instanceof Map<?, ?> entries) {
      function(entries);
    } else if (value instanceof Record && isForDafny) {
      tagged(value.getClass().getSimpleName(), components(value).values());
    } else if (value instanceof Record) {
      function(components(value));
    } else if (value instanceof Optional<?> option && isForDafny) {
      write(option.isPresent() ? Map.of("Some", List.of(option.get())) : "None");
    } else {
      throw new Misuse("the model has no value of type " + value.getClass().getName());
    }
  }

  /** A set or a map tells equal arrays apart, and the check would miss that there are two. */
  private void writeOnce(Object key, Set<String> seen) {
    int start = out.length();
    write(key);
    if (!seen.add(out.substring(start))) {
      throw new Misuse("a set or a map has " + out.substring(start) + " twice, and the model would see it once");
    }
  }

  private <T> void separated(char open, Collection<T> items, Consumer<T> writeItem, char close) {
    out.append(open);
    String separator = "";
    for (T item : items) {
      out.append(separator);
      writeItem.accept(item);
      separator = ",";
    }
    out.append(close);
  }

  private void tagged(String tag, Object content) {
    object(Map.of(tag, content));
  }

  private void object(Map<?, ?> members) {
    separated('{', members.entrySet(), member -> {
      write(member.getKey());
      out.append(':');
      write(member.getValue());
    }, '}');
  }

  private void function(Map<?, ?> entries) {
    if (entries.keySet().stream().allMatch(JsonWriter::isFieldName)) {
      object(entries);
    } else {
      Set<String> seen = new HashSet<>();
      out.append("{\"#map\":");
      separated('[', entries.entrySet(), entry -> {
        out.append('[');
        writeOnce(entry.getKey(), seen);
        out.append(',');
        write(entry.getValue());
        out.append(']');
      }, ']');
      out.append('}');
    }
  }

  private static boolean isFieldName(Object key) {
    return (key instanceof Value value ? value.content : key) instanceof String name && !name.startsWith("#");
  }

  private static Map<String, Object> components(Object value) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (RecordComponent component : value.getClass().getRecordComponents()) {
      Method accessor = component.getAccessor();
      try {
        accessor.trySetAccessible();
        fields.put(component.getName(), accessor.invoke(value));
      } catch (ReflectiveOperationException fault) {
        throw new Misuse("cannot call " + accessor + ": " + (fault.getCause() == null ? fault : fault.getCause()));
      }
    }
    return fields;
  }

  private void quote(String text) {
    out.append('"');
    text.codePoints().forEach(point -> {
      if (Character.getType(point) == Character.SURROGATE) {
        throw new IllegalArgumentException("a string is not valid Unicode: it has half a surrogate pair");
      } else if (point < ' ' || point == '"' || point == '\\') {
        out.append(String.format("\\u%04x", point));
      } else {
        out.appendCodePoint(point);
      }
    });
    out.append('"');
  }
}
