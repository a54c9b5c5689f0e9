package dev.orrery.engine.workflow.update;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what expressions read of attributes, and tells whether that has changed since a note. */
final class AttributeReads {
  private static final Set<Intrinsic> FUNCTIONS =
      Set.of(Intrinsic.GET_ATTRIBUTE, Intrinsic.GET_ATTRIBUTES_LIST, Intrinsic.GET_ATTRIBUTES_DICT);

  /** A call, and its first argument: a node, or a word such as {@code TARGET}. */
  record Call(Expression expression, String subject) {}

  private final DeploymentBeforeUpdate current;
  private final Layout layout;

  AttributeReads(DeploymentBeforeUpdate current, Layout layout) {
    this.current = current;
    this.layout = layout;
  }

  static Stream<Call> in(Expression value) {
    if (value instanceof Expression.Call call) {
      Optional<Call> own =
          call.argument()
              .asList()
              .filter(any -> FUNCTIONS.contains(call.function()))
              .flatMap(arguments -> arguments.stream().findFirst())
              .map(first -> new Call(call, first.asWritten().display()));
      return Stream.concat(own.stream(), in(call.argument()));
    }
    if (value instanceof Expression.Items list) {
      return list.items().stream().flatMap(AttributeReads::in);
    }
    return value instanceof Expression.Dict map
        ? map.entries().values().stream().flatMap(AttributeReads::in)
        : Stream.empty();
  }

  /** The calls in the inputs of both sides of a relationship's operation. */
  static Stream<Call> in(Relationship relationship, String operation) {
    return Stream.of(relationship.sourceOperations(), relationship.targetOperations())
        .flatMap(side -> Stream.ofNullable(side.get(StepCollector.RELATIONSHIP + operation)))
        .flatMap(each -> each.inputs().values().stream())
        .flatMap(AttributeReads::in);
  }

  /** A name for a call that is the same in every plan which makes it in that place. */
  static String nameOf(Call call, String place) {
    return hash(place + " " + ValueJson.write(call.expression().asWritten()));
  }

  /** The digest of a password would let anyone test guesses, so it is as sensitive. */
  Value digestOf(Call call, Stream<Scope> scopes) {
    List<Value> values = scopes.map(scope -> valueOf(call, scope)).toList();
    Value digest =
        Value.of(
            hash(
                values.stream()
                    .map(each -> ValueJson.write(clear(each)))
                    .distinct()
                    .sorted()
                    .collect(Collectors.joining("\n"))));
    return values.stream().anyMatch(Sensitives::isIn) ? Sensitives.mark(digest) : digest;
  }

  Value noteOf(Map<String, Value> digests) {
    Map<String, Value> stored = new LinkedHashMap<>();
    digests.forEach((name, digest) -> stored.put(name, current.secrecy().encrypt(digest)));
    return new Value.Dict(stored);
  }

  /** A call that only one of the two has says nothing about an attribute. */
  boolean differ(Value note, Map<String, Value> digests) {
    return !(note instanceof Value.Dict noted)
        || digests.entrySet().stream()
            .anyMatch(
                now ->
                    noted
                        .get(now.getKey())
                        .filter(then -> !clear(then).equals(clear(now.getValue())))
                        .isPresent());
  }

  private Value valueOf(Call call, Scope scope) {
    try {
      return new Evaluator(layout, current.facts()).evaluate(call.expression(), scope);
    } catch (EvaluationException unknown) {
      return Value.none();
    }
  }

  private Value clear(Value value) {
    return Sensitives.reveal(current.facts().decrypt(value));
  }

  private static String hash(String text) {
    return Digest.of(text.getBytes(StandardCharsets.UTF_8)).hex();
  }
}
