package rules_formal.driver;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Reads the JSON that the checks write, which has no null and no fractions, and replaces the tagged objects of ITF. */
final class JsonReader {
  private final String line;
  private int position;

  private JsonReader(String line) {
    this.line = line;
  }

  static Value read(String line) {
    return new JsonReader(line).value();
  }

  private boolean takes(String token) {
    while (line.startsWith(" ", position)) {
      position++;
    }
    boolean isNext = line.startsWith(token, position);
    position += isNext ? token.length() : 0;
    return isNext;
  }

  private void expect(String token) {
    if (!takes(token)) {
      throw new Misuse("expected " + token + " at column " + (position + 1) + " of " + line);
    }
  }

  private void upTo(String close, Runnable readItem) {
    if (!takes(close)) {
      do {
        readItem.run();
      } while (takes(","));
      expect(close);
    }
  }

  private Value value() {
    if (takes("[")) {
      List<Value> items = new ArrayList<>();
      upTo("]", () -> items.add(value()));
      return new Value(items);
    } else if (takes("{")) {
      return object();
    } else if (takes("\"")) {
      return new Value(restOfString());
    } else if (takes("true")) {
      return new Value(true);
    } else if (takes("false")) {
      return new Value(false);
    }
    int start = position;
    while (position < line.length() && "-0123456789".indexOf(line.charAt(position)) >= 0) {
      position++;
    }
    return new Value(new BigInteger(line.substring(start, position)));
  }

  private Value object() {
    Map<Value, Value> members = new LinkedHashMap<>();
    upTo("}", () -> {
      Value name = value();
      expect(":");
      members.put(name, value());
    });
    if (members.size() != 1) {
      return new Value(members);
    }
    Map.Entry<Value, Value> only = members.entrySet().iterator().next();
    Value inner = only.getValue();
    return switch (only.getKey().asString()) {
      case "#bigint" -> new Value(new BigInteger(inner.asString()));
      case "#tup" -> inner;
      case "#set" -> new Value(new LinkedHashSet<>(inner.asList()));
      case "#map" -> function(inner.asList());
      case "#unserializable" -> new Value(new Value.Unserializable(inner.asString()));
      default -> new Value(members);
    };
  }

  private static Value function(List<Value> pairs) {
    Map<Value, Value> entries = new LinkedHashMap<>();
    pairs.forEach(pair -> entries.put(pair.get(0), pair.get(1)));
    return new Value(entries);
  }

  private String restOfString() {
    StringBuilder text = new StringBuilder();
    for (char next = line.charAt(position++); next != '"'; next = line.charAt(position++)) {
      text.append(next == '\\' ? unescaped(line.charAt(position++)) : next);
    }
    return text.toString();
  }

  private char unescaped(char letter) {
    if (letter != 'u') {
      return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter));
    }
    position += 4;
    return (char) Integer.parseInt(line, position - 4, position, 16);
  }
}
