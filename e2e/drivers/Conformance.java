import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rules_formal.driver.Oracle;
import rules_formal.driver.Replay;
import rules_formal.driver.Value;

/** The drivers that test_drivers.py describes, in Java. */
final class Conformance {
  private enum Colour { Red, Green }

  private record Row(String name, long count) {}

  private record State(int total, Object x) {}

  private record Dot() {}

  private record Box(boolean side, String name) {}

  private static int total;
  private static Object x;

  private Conformance() {}

  private static Object changed(Value given) {
    Set<Integer> ids = given.get("ids").asSet(Value::asInt);
    Map<List<?>, Set<String>> owners = given.get("owners")
        .asMap(key -> List.of(key.get(0).asInt(), key.get(1).asString()), names -> names.asSet(Value::asString));
    Map<Integer, Integer> squares = given.get("squares").asMap(Value::asInt, Value::asInt);
    Map<String, Integer> ages = given.get("ages").asMap(Value::asString, Value::asInt);
    ids.add(0);
    owners.put(List.of(0, "z"), Set.of());
    squares.put(0, 0);
    ages.put("#b", 2);
    return Map.of(
        "big", given.get("big").asBigInteger().add(BigInteger.ONE),
        "text", given.get("text").asString() + "é",
        "flag", !given.get("flag").asBoolean(),
        "ids", ids,
        "owners", owners,
        "row", new Row(given.get("row").get("name").asString(), given.get("row").get("count").asLong() + 1),
        "squares", squares,
        "ages", ages,
        "colour", Colour.values()[given.get("colour").asEnum(Colour.class).ordinal() + 1]);
  }

  private static void replay() {
    new Replay()
        .reset(initial -> {
          total = initial.get("total").asInt();
          x = initial.get("x");
        })
        .action("Add", with -> {
          System.out.println("chatter é");
          total += with.get("by").asInt();
        })
        .action("Echo", with -> x = with.get("to"))
        .action("Change", with -> x = changed(with))
        .action("Halve", with -> x = 0.5)
        .action("Twins", with -> x = Set.of(new int[] {2}, new int[] {2}))
        .action("TwinKeys", with -> x = Map.of(new int[] {2}, 0, new int[] {2}, 0))
        .action("Throw", with -> {
          throw new IOException("out of luck é");
        })
        .state(() -> new State(total, x))
        .run();
  }

  private static Object mix(String mode, Value inputs) throws IOException {
    System.out.println("chatter é");
    int small = inputs.get(mode.equals("misreads") ? "absent" : "small").asInt();
    String text = inputs.get("text").asString();
    List<BigInteger> items = inputs.get("items").asList(Value::asBigInteger);
    if (mode.equals("throws") && items.size() > 1) {
      throw new IOException("out of luck é");
    }
    Value shape = inputs.get("shape");
    Object turned = inputs.get("pair").get(0).asBoolean() ? new Box(true, text) : new Dot();
    if (shape.tag().equals("Box")) {
      turned = new Box(!shape.get("Box").get("side").asBoolean(), shape.get("Box").get("name").asString());
    }
    return List.of(
        inputs.get("big").asBigInteger(),
        Optional.of(small).filter(number -> number > 0),
        text + (mode.equals("wrong") ? "e" : "é"),
        new Object[] {items, inputs.get("pair").get(1)},
        turned);
  }

  public static void main(String[] arguments) {
    if (arguments[0].startsWith("replay")) {
      replay();
    } else {
      Oracle.run(inputs -> mix(arguments[0], inputs));
    }
  }
}
