package dev.orrery.dsl.function;

import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The functions that ask about things outside the deployment's topology. */
record OutsideFunctions(RuntimeFacts facts) {
  private static final String PARENT_LABEL = "csys-obj-parent";

  Value apply(Intrinsic function, List<Value> arguments) {
    return facts.inPlaceOf(function, arguments).orElseGet(() -> ask(function, arguments));
  }

  private Value ask(Intrinsic function, List<Value> arguments) {
    String first = arguments.get(0).display();
    List<Value> rest = FunctionSignatures.after(1, arguments);
    return switch (function) {
      case GET_SECRET -> secret(first, rest);
      case GET_CAPABILITY -> capability(first, rest.get(0), FunctionSignatures.after(1, rest));
      case GET_ENVIRONMENT_CAPABILITY ->
          capability(label(PARENT_LABEL, List.of(Value.of(0))).display(), arguments.get(0), rest);
      case GET_GROUP_CAPABILITY ->
          groupCapability(first, rest.get(0), FunctionSignatures.after(1, rest));
      case GET_LABEL ->
          label(
              first,
              rest.stream()
                  .<Value>map(index -> new Value.Int(new BigInteger(index.display())))
                  .toList());
      case GET_SYS -> facts.system(first, rest.get(0).display());
      case GET_CONSUMERS -> consumers(first);
      default -> throw new IllegalArgumentException(function + " needs the topology");
    };
  }

  private Value secret(String name, List<Value> path) {
    Value secret = facts.secret(name);
    if (path.isEmpty()) {
      return secret;
    }
    Value parsed;
    try {
      parsed = ValueJson.parse(Sensitives.reveal(secret).display());
    } catch (IllegalArgumentException e) {
      // The parser's own message would quote the secret.
      throw new EvaluationException("the secret '" + name + "' is not JSON");
    }
    return PathLookup.into(Sensitives.isIn(secret) ? Sensitives.mark(parsed) : parsed, path)
        .orElseThrow("the secret '" + name + "'")
        .asWritten();
  }

  private Value capability(String deploymentId, Value name, List<Value> path) {
    return PathLookup.into(facts.capability(deploymentId, name.display()), path)
        .orElseThrow("the capability '" + name.display() + "' of '" + deploymentId + "'")
        .asWritten();
  }

  private Value groupCapability(String groupId, Value names, List<Value> path) {
    List<Value> values = new ArrayList<>();
    for (String id : facts.deploymentsIn(groupId)) {
      values.add(
          names instanceof Value.Items several
              ? new Value.Items(
                  several.values().stream().map(name -> capability(id, name, path)).toList())
              : capability(id, names, path));
    }
    return new Value.Items(values);
  }

  private Value label(String key, List<Value> index) {
    List<String> values = facts.label(key);
    if (values.isEmpty()) {
      throw new EvaluationException("the deployment has no label '" + key + "'");
    }
    return PathLookup.into(texts(values), index).orElseThrow("the label '" + key + "'").asWritten();
  }

  private Value consumers(String what) {
    Map<String, String> names = facts.consumers();
    return switch (what) {
      case "ids" -> texts(names.keySet());
      case "names" -> texts(names.values());
      default -> Value.of(names.size());
    };
  }

  private static Value texts(Collection<String> texts) {
    return new Value.Items(texts.stream().map(Value::of).toList());
  }
}
