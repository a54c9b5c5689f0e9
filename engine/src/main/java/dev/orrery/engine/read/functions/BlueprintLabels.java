package dev.orrery.engine.read.functions;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.Label;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Settings;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.LabelChange;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Works out the labels and the display name that a blueprint gives. Every call may block. */
public final class BlueprintLabels {
  private static final String DISPLAY_NAME = "display_name";
  private static final Pattern NAME = Pattern.compile("\\P{Cc}{1,1024}");

  private final FunctionEnvironment functions;
  private final DeploymentInfo present;
  private final Set<Label> labels;
  private String displayName;

  /** Begins with what the deployment has. */
  public BlueprintLabels(FunctionEnvironment functions, DeploymentInfo present) {
    this.functions = functions;
    this.present = present;
    this.labels = new LinkedHashSet<>(present.labels());
    this.displayName = present.displayName();
  }

  /** Takes back what this topology gave, and leaves what people did. */
  public BlueprintLabels leaving(Layout layout) {
    Settings settings = layout.plan().settings();
    for (String key : settings.labels().keySet()) {
      ifStillKnown(() -> labelsOf(key, layout)).ifPresent(gone -> gone.forEach(labels::remove));
    }
    if (ifStillKnown(() -> nameIn(layout)).equals(Optional.of(displayName))) {
      displayName = present.id();
    }
    return this;
  }

  /**
   * Adds what this topology gives, whose functions see the labels so far.
   *
   * @throws Refusal if a label or the name has no value, or one that is not allowed
   */
  public BlueprintLabels adopting(Layout layout) {
    layout.plan().settings().labels().keySet().forEach(key -> labels.addAll(labelsOf(key, layout)));
    if (displayName.equals(present.id())) {
      displayName = nameIn(layout);
    }
    return this;
  }

  /** Adds what was asked for. */
  public BlueprintLabels given(DeploymentRequest request) {
    labels.addAll(request.labels());
    request.displayName().ifPresent(name -> displayName = checked(name));
    return this;
  }

  public LabelChange change() {
    return LabelChange.to(present, displayName, labels);
  }

  private List<Label> labelsOf(String key, Layout layout) {
    String what = "the label '" + key + "'";
    Value values =
        valueOf(what, Objects.requireNonNull(layout.plan().settings().labels().get(key)), layout);
    return (values instanceof Value.Items several ? several.values() : List.of(values))
        .stream().map(value -> new Label(key, textOf(what, value))).toList();
  }

  private String nameIn(Layout layout) {
    String what = "the display name";
    return Optional.ofNullable(layout.plan().settings().deployment().get(DISPLAY_NAME))
        .map(name -> checked(textOf(what, valueOf(what, name, layout))))
        .orElse(present.id());
  }

  private Value valueOf(String what, Expression expression, Layout layout) {
    RuntimeFacts facts =
        functions.factsOf(() -> change().applyTo(present), (instance, path) -> Optional.empty());
    try {
      return new Evaluator(layout, facts).evaluate(expression, Scope.deployment());
    } catch (EvaluationException e) {
      throw new Refusal(Refusal.Reason.INVALID, what + " has no value: " + e.getMessage(), e);
    }
  }

  private static String textOf(String what, Value value) {
    if (Sensitives.isIn(value)) {
      throw Refusal.invalid(what + " is stored in clear, so it cannot hold a sensitive value");
    }
    if (value instanceof Value.Items
        || value instanceof Value.Dict
        || value instanceof Value.Null) {
      throw Refusal.invalid("%s must be text, and is %s".formatted(what, value.display()));
    }
    return value.display();
  }

  private static String checked(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Refusal.invalid("a display name has 1 to 1024 characters, on one line");
    }
    return name;
  }

  /** What an old blueprint read may be gone, which must not keep a deployment from a new one. */
  private static <T> Optional<T> ifStillKnown(Supplier<T> value) {
    try {
      return Optional.of(value.get());
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.INVALID) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
