package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.tosca.ToscaWorkflow;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.function.FunctionSignatures;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.types.ConstraintClause;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.tosca.types.TypeRegistry;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.SurprisingNumbers;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns values into the plan's expressions, and TOSCA's functions into those of every dialect.
 *
 * @param positions where it notes the place of each call that it makes
 */
record FunctionTranslator(
    EntityResolver entities,
    TypeRegistry types,
    ValueCheck values,
    Yaml inputs,
    Collection<EntityTemplate> policies,
    ArtifactFiles artifacts,
    IdentityHashMap<Expression, Span> positions,
    DiagnosticReport report) {
  /** The runtime property that holds what operations have put out, by interface and operation. */
  static final String OUTPUTS = "operation_outputs";

  private static final Expression NULL = Expression.of(Value.none());

  /** The fields that have a value. Messages call each "the NOUN 'name' of OWNER". */
  Map<String, Expression> of(
      Map<String, FieldDefinition> fields, FunctionScope scope, String noun, String owner) {
    Map<String, Expression> all = new LinkedHashMap<>();
    fields.forEach(
        (name, field) -> {
          String label = "the " + noun + " '" + name + "' of " + owner;
          field.given().ifPresent(value -> all.put(name, of(value, field, label, scope)));
        });
    return all;
  }

  /** The same, for fields that are checked where else they stand, or that nothing reads. */
  Map<String, Expression> unchecked(Map<String, FieldDefinition> fields, FunctionScope scope) {
    Map<String, Expression> all = new LinkedHashMap<>();
    fields.forEach(
        (name, field) -> field.given().ifPresent(value -> all.put(name, of(value, scope))));
    return all;
  }

  /** A field's value, which is held to the field once its functions have given their results. */
  Expression of(Yaml value, FieldDefinition field, String label, FunctionScope scope) {
    Expression expression = of(value, scope);
    boolean waits = !(expression instanceof Expression.Literal) || hasComputedConstraint(field);
    if (!waits || (field.type().isEmpty() && field.constraints().isEmpty())) {
      return expression;
    }
    boolean fromText =
        FunctionCall.allIn(value).anyMatch(call -> call.function().matches("concat|join|token"));
    FieldSchemas schemas = new FieldSchemas(values, operand -> of(operand, scope));
    return checked(expression, schemas.of(field, label, fromText), value.span());
  }

  private boolean hasComputedConstraint(FieldDefinition field) {
    return !ConstraintClause.computed(values.flattened(field).constraints()).isEmpty();
  }

  private Expression checked(Expression value, Expression schema, Span span) {
    return placed(Intrinsic.CHECKED, Expression.list(List.of(value, schema)), span);
  }

  Expression of(Yaml node, FunctionScope scope) {
    Optional<FunctionCall> call = FunctionCall.in(node);
    if (call.isPresent()) {
      return of(call.get(), scope).orElse(NULL);
    } else if (node instanceof Yaml.Scalar scalar) {
      SurprisingNumbers.checkLostZero(scalar, report);
      return Expression.of(scalar.value());
    } else if (node instanceof Yaml.Sequence) {
      return Expression.list(node.items().stream().map(item -> of(item, scope)).toList());
    }
    return Expression.dict(node.readEach(entry -> of(entry.value(), scope)));
  }

  private Optional<Expression> of(FunctionCall call, FunctionScope scope) {
    return switch (call.function()) {
      case "get_input" -> input(call, scope);
      case "get_property", "get_attribute" ->
          takes(call, 2, Integer.MAX_VALUE, "[entity, name, key or index...]")
              .flatMap(any -> field(call, scope));
      case "get_operation_output" ->
          takes(call, 4, 4, "[entity, interface, operation, output]")
              .flatMap(any -> output(call, scope));
      case "get_artifact" -> artifact(call, scope).map(ArtifactFiles.Use::value);
      case "get_nodes_of_type" -> nodesOfType(call);
      case "concat" ->
          takes(call, !call.argument().items().isEmpty(), "a list of one or more parts")
              .flatMap(any -> shared(Intrinsic.CONCAT, call, scope));
      case "join" -> shared(Intrinsic.STRING_JOIN, call, scope);
      case "token" -> shared(Intrinsic.STRING_TOKEN, call, scope);
      default -> shared(Intrinsic.GET_SECRET, call, scope);
    };
  }

  /** Those that it must have are names. */
  private Optional<FunctionCall> takes(FunctionCall call, int least, int most, String usage) {
    List<Yaml> arguments = call.argument().items();
    return takes(
        call,
        arguments.size() >= least
            && arguments.size() <= most
            && arguments.stream().limit(least).allMatch(each -> each.text().isPresent()),
        usage);
  }

  private Optional<FunctionCall> takes(FunctionCall call, boolean fits, String usage) {
    if (!fits) {
      report.error(
          "invalid-call", call.span(), "%s: the argument must be %s", call.function(), usage);
    }
    return Optional.of(call).filter(any -> fits);
  }

  private void requireParts(Optional<String> type, String name, List<Yaml> below) {
    if (!below.isEmpty()
        && type.filter(each -> each.matches("string|integer|float|boolean")).isPresent()) {
      report.error(
          "invalid-call",
          below.get(0).span(),
          "'%s' is %s, which has no keys or items",
          name,
          MessageText.a(type.get()));
    }
  }

  private Optional<Expression> shared(Intrinsic function, FunctionCall call, FunctionScope scope) {
    Expression argument = of(call.argument(), scope);
    try {
      // An argument that is in error itself has become null, and needs no second error.
      if (!(report.failed() && FunctionCall.isIn(call.argument()))) {
        FunctionSignatures.check(function, argument);
      }
      return Optional.of(placed(function, argument, call.span()));
    } catch (EvaluationException e) {
      report.error(
          "invalid-call", call.span(), "%s: %s", call.function(), String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private Optional<Expression> input(FunctionCall call, FunctionScope scope) {
    List<Yaml> path = call.arguments();
    Optional<String> name = path.stream().findFirst().flatMap(Yaml::text);
    if (name.filter(scope.parameters()::contains).isPresent()) {
      // The workflow puts the value in this place. Until then it must pass for a call.
      List<Expression> marked = new ArrayList<>(List.of(Expression.text(ToscaWorkflow.PARAMETER)));
      path.forEach(each -> marked.add(of(each, scope)));
      return Optional.of(placed(Intrinsic.GET_INPUT, Expression.list(marked), call.span()));
    } else if (name.isPresent() && !inputs.names().contains(name.get())) {
      report.unknown("input", path.get(0), inputs.names());
      return Optional.empty();
    } else if (name.isPresent()) {
      requireParts(
          inputs.get(name.get()).get("type").text(), name.get(), path.subList(1, path.size()));
    }
    return shared(Intrinsic.GET_INPUT, call, scope).map(read -> heldToItsInput(read, call));
  }

  /** A parameter says nothing of the parts of a value, so they are checked where they are read. */
  private Expression heldToItsInput(Expression read, FunctionCall call) {
    List<String> path = call.arguments().stream().map(each -> each.display()).toList();
    Optional<FieldDefinition> field =
        path.stream()
            .findFirst()
            .filter(any -> !FunctionCall.isIn(call.argument()))
            .map(name -> FieldDefinition.any(call.span()).refined(inputs.get(name), call.span()))
            .filter(input -> values.sharedType(input).orElse("").matches("list|dict"));
    for (String step : path.stream().skip(1).toList()) {
      field = field.flatMap(whole -> values.partOf(whole, step));
    }
    FieldSchemas schemas = new FieldSchemas(values, operand -> NULL);
    String label = "the input '" + String.join(".", path) + "'";
    return field
        .map(each -> checked(read, schemas.of(each, label, false), call.span()))
        .orElse(read);
  }

  private Optional<Expression> field(FunctionCall call, FunctionScope scope) {
    boolean isAttribute = call.function().equals("get_attribute");
    List<Yaml> arguments = call.arguments();
    Optional<FieldDefinition> ofPolicy =
        scope.node().flatMap(any -> policyProperty(YamlNodes.texts(call.argument())));
    if (ofPolicy.isPresent()) {
      return ofPolicy.get().given().map(value -> of(value, FunctionScope.TOPOLOGY));
    }
    List<FunctionEntity> candidates = entities.named(arguments.get(0), scope);
    return entities
        .field(candidates, arguments.subList(1, arguments.size()), isAttribute)
        .flatMap(found -> read(found, isAttribute, call.span(), scope));
  }

  private Optional<Expression> read(
      EntityResolver.Found found, boolean isAttribute, Span span, FunctionScope scope) {
    requireParts(found.field().type(), found.name(), found.below());
    List<Expression> below = found.below().stream().map(step -> of(step, scope)).toList();
    if (isAttribute || followsItsHost(found)) {
      return Optional.of(attribute(found.entity(), found.name(), below, span));
    }
    Expression path = path(found.entity(), List.of(found.name()), below);
    return found.field().given().map(any -> placed(Intrinsic.GET_PROPERTY, path, span));
  }

  /** Which instance of a host is meant, only an instance of the property's own node can say. */
  private static boolean followsItsHost(EntityResolver.Found found) {
    return !found.entity().reference().equals("SELF")
        && found.field().given().stream()
            .flatMap(FunctionCall::allIn)
            .filter(call -> call.function().equals("get_attribute"))
            .anyMatch(call -> YamlNodes.texts(call.argument()).indexOf("HOST") == 0);
  }

  /** xOpera lets a node read a policy's property, by the policy's name or its type's. */
  private Optional<FieldDefinition> policyProperty(List<String> arguments) {
    return policies.stream()
        .filter(any -> arguments.size() == 2 && !entities.nodeNames().contains(arguments.get(0)))
        .filter(
            policy -> policy.name().equals(arguments.get(0)) || policy.type().is(arguments.get(0)))
        .findFirst()
        .map(policy -> policy.type().properties().get(arguments.get(1)));
  }

  /** The three that every node has are facts about its instance. */
  Expression attribute(FunctionEntity entity, String name, List<Expression> below, Span span) {
    if (name.equals("tosca_name")) {
      return Expression.text(entity.node().name());
    } else if (name.equals("tosca_id") || name.equals("state")) {
      String fact = name.equals("state") ? "node_instance_state" : "node_instance_id";
      return placed(
          Intrinsic.GET_ATTRIBUTE,
          path(FunctionEntity.of(entity.node(), entity.reference()), List.of(fact), List.of()),
          span);
    }
    return placed(Intrinsic.GET_ATTRIBUTE, path(entity, List.of(name), below), span);
  }

  private Optional<Expression> output(FunctionCall call, FunctionScope scope) {
    List<Yaml> arguments = call.arguments();
    List<String> texts = YamlNodes.texts(call.argument());
    for (FunctionEntity entity :
        entities.named(arguments.get(0), scope).stream().limit(1).toList()) {
      Optional<String> name = entity.type().interfaceNamed(texts.get(1));
      Set<String> operations =
          name.map(entity.type().interfaces()::get)
              .map(each -> each.operations().keySet())
              .orElse(Set.of());
      if (name.isEmpty()) {
        report.lacks(
            entity.label(), "interface", arguments.get(1), entity.type().interfaces().keySet());
      } else if (!operations.contains(texts.get(2))) {
        report.lacks(
            "the interface '%s' of %s".formatted(name.get(), entity.label()),
            "operation",
            arguments.get(2),
            operations);
      } else {
        List<String> keys = List.of(OUTPUTS, name.get() + "." + texts.get(2), texts.get(3));
        return Optional.of(
            placed(Intrinsic.GET_ATTRIBUTE, path(entity, keys, List.of()), call.span()));
      }
    }
    return Optional.empty();
  }

  Optional<ArtifactFiles.Use> artifact(FunctionCall call, FunctionScope scope) {
    List<Yaml> arguments = call.arguments();
    List<FunctionEntity> candidates =
        takes(call, 2, 4, "[entity, artifact, location, remove]")
            .map(any -> entities.named(arguments.get(0), scope))
            .orElse(List.of());
    for (FunctionEntity entity : candidates) {
      Yaml artifact = entity.node().type().artifacts().get(arguments.get(1).display());
      if (artifact != null) {
        Optional<Yaml> location =
            arguments.stream().skip(2).findFirst().filter(each -> !each.isText("LOCAL_FILE"));
        boolean remove = arguments.size() > 3 && arguments.get(3).toValue().truthy();
        return Optional.of(artifacts.use(artifact, location.map(each -> of(each, scope)), remove));
      }
    }
    if (!candidates.isEmpty()) {
      FunctionEntity first = candidates.get(0);
      report.lacks(
          first.label(), "artifact", arguments.get(1), first.node().type().artifacts().keySet());
    }
    return Optional.empty();
  }

  private Optional<Expression> nodesOfType(FunctionCall call) {
    Optional<ToscaType> type = types.find(TypeSection.NODE, call.argument());
    if (type.isEmpty()) {
      report.unknown("node type", call.argument(), types.names(TypeSection.NODE));
    }
    return type.map(
        wanted ->
            Expression.list(
                entities.nodes().values().stream()
                    .filter(node -> node.type().is(wanted.name()))
                    .map(node -> Expression.text(node.name()))
                    .toList()));
  }

  private static Expression path(
      FunctionEntity entity, List<String> names, List<Expression> below) {
    Stream<Expression> fixed =
        Stream.concat(Stream.of(entity.reference()), entity.pathTo(names).stream())
            .map(Expression::text);
    return Expression.list(Stream.concat(fixed, below.stream()).toList());
  }

  private Expression placed(Intrinsic function, Expression argument, Span span) {
    Expression call = new Expression.Call(function, argument);
    positions.put(call, span);
    return call;
  }
}
