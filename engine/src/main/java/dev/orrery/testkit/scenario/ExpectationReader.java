package dev.orrery.testkit.scenario;

import dev.orrery.dsl.api.WrittenValue;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.testkit.Simulation;
import java.util.ArrayList;
import java.util.List;

/** Reads an {@code expect}. */
final class ExpectationReader {
  private static final List<String> KEYS =
      List.of("status", "error", "outputs", "order", "attempts", "duration", "least_started");

  private ExpectationReader() {}

  /**
   * In the order in which they are checked, with those that hold by default.
   *
   * @param owner a whole file, or one of its workflows
   */
  static List<Expectation> read(ScenarioField owner, boolean unorderedReadsAllowed) {
    ScenarioField expect = owner.get("expect").orElseGet(() -> named("expect", owner));
    expect.allow(KEYS);
    // Elsewhere such a key counts as absent. Here it would be a check that checks nothing.
    expect.fields().values().stream()
        .filter(field -> isEmpty(field.value()))
        .findFirst()
        .ifPresent(
            field -> {
              throw field.wrong("is empty");
            });

    List<Expectation> all = new ArrayList<>();
    if (!unorderedReadsAllowed) {
      all.add(new Expectation.NoUnorderedRead(named("no missing relationship", owner)));
    }
    boolean fails = expect.get("status").map(ExpectationReader::fails).orElse(false);
    all.add(new Expectation.Status(named(expect.place() + ".status", owner), fails));
    for (ScenarioField error : expect.get("error").stream().toList()) {
      if (!fails) {
        throw error.wrong("needs 'status: failed' beside it");
      }
      all.add(new Expectation.ErrorText(error, error.text()));
    }
    expect.fields("outputs").forEach((name, field) -> all.add(new Expectation.Output(field, name)));
    expect.get("order").ifPresent(order -> all.addAll(orders(order)));
    expect.fields("attempts").forEach((name, field) -> all.add(attempts(name, field)));
    expect
        .get("duration")
        .map(
            field ->
                new Expectation.Takes(field, ExpectedRange.read(field, ScenarioField::duration)))
        .ifPresent(all::add);
    expect
        .fields("least_started")
        .forEach(
            (node, field) -> all.add(new Expectation.LeastStarted(field, node, field.count())));
    return all;
  }

  static Simulation apply(List<Expectation> expectations, Simulation simulation) {
    Simulation checked = simulation;
    for (Expectation each : expectations) {
      checked = each.addTo(checked);
    }
    return checked;
  }

  /** Stands for what the file leaves to a default. */
  private static ScenarioField named(String place, ScenarioField owner) {
    String whole =
        place.equals("expect") && !owner.place().isEmpty() ? owner.place() + "." + place : place;
    return new ScenarioField(
        owner.file(), whole, new WrittenValue(Value.Dict.EMPTY, Value.Dict.EMPTY));
  }

  private static boolean isEmpty(Value value) {
    return !value.truthy()
        && !(value instanceof Value.Int
            || value instanceof Value.Real
            || value instanceof Value.Bool);
  }

  private static boolean fails(ScenarioField status) {
    return switch (status.text()) {
      case "succeeded" -> false;
      case "failed" -> true;
      default -> throw status.wrong("must be succeeded or failed");
    };
  }

  /** One list of operations, or several. */
  private static List<Expectation.Order> orders(ScenarioField order) {
    List<ScenarioField> lists =
        order.items().get(0).value() instanceof Value.Items ? order.items() : List.of(order);
    for (ScenarioField list : lists) {
      if (list.items().size() < 2) {
        throw list.wrong("needs two operations or more");
      }
      list.items().forEach(item -> checkOperation(item.text(), item));
    }
    return lists.stream().map(Expectation.Order::new).toList();
  }

  private static Expectation attempts(String operation, ScenarioField field) {
    checkOperation(operation, field);
    return new Expectation.Attempts(
        field, operation, ExpectedRange.read(field, amount -> amount.countFrom(0)));
  }

  private static void checkOperation(String name, ScenarioField field) {
    if (!name.contains(".")) {
      throw field.wrong("must name a node and an operation, as in web.start");
    }
  }
}
