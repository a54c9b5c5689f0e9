package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.Inheritance;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Subscription;
import dev.orrery.engine.read.functions.ExposedValues;
import dev.orrery.engine.read.functions.JournaledFacts;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.plugin.Mirror;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the writes behind runtime properties, and follows inherited values into their producers'
 * histories. Each step leads to an earlier seal, so the way ends.
 *
 * @param others the history of another deployment, if it is at hand
 */
record PropertyProvenance(HistorySource source, Function<String, Optional<HistorySource>> others) {
  record Property(String instanceId, ValuePath path) {}

  /** A write, with the subscriptions that the deployment had at the time. */
  private record Found(
      Property property,
      Optional<Value> value,
      AuditEvent event,
      String workflowId,
      List<Subscription> subscriptions) {}

  /** The properties that a value read, at a seal's position. */
  private record Reads(long position, Set<Property> properties) {}

  void writesTo(Property property, Consumer<PropertyWrite> reader) {
    find(Set.of(property), found -> reader.accept(traced(found)));
  }

  private void find(Set<Property> properties, Consumer<Found> reader) {
    Map<String, List<Property>> byInstance =
        properties.stream().collect(Collectors.groupingBy(Property::instanceId));
    DeploymentReplay replay = source.start().replay();
    HistoryRowReader.readAll(
        source,
        entry -> {
          String id = entry instanceof JournalEntry.OfInstance own ? own.instanceId() : "";
          Value.Dict before = replay.instance(id).properties();
          replay.apply(entry);
          for (Property each : byInstance.getOrDefault(id, List.of())) {
            Optional<Value> value = each.path().find(replay.instance(id).properties());
            if (!value.equals(each.path().find(before))) {
              Deployment now = replay.deployment();
              String workflow = now.latest().orElseThrow().spec().workflowId();
              AuditEvent event = AuditEvents.of(entry, replay);
              reader.accept(new Found(each, value, event, workflow, now.subscriptions()));
            }
          }
        });
  }

  private PropertyWrite traced(Found found) {
    List<Inheritance> inherited = new ArrayList<>();
    for (Subscription each : found.subscriptions()) {
      if (each.holders().indexOf(found.property().instanceId()) == 0) {
        for (int i = 0; i < each.values().size(); i++) {
          Mirror mirror = each.mirrors().get(i);
          if (holds(found, mirror.property(), each.values().get(i))) {
            inherited.add(
                inheritance(each, mirror, beyond(found.property().path(), mirror.property())));
          }
        }
      }
    }
    return new PropertyWrite(found.value(), found.event(), found.workflowId(), inherited);
  }

  /** Whether the write holds what was mirrored, and not some operation's own value. */
  private static boolean holds(Found found, ValuePath mirrored, Value given) {
    ValuePath asked = found.property().path();
    Optional<Value> written = found.value().flatMap(beyond(mirrored, asked)::find);
    return asked.overlaps(mirrored)
        && written.isPresent()
        && written.equals(beyond(asked, mirrored).find(given));
  }

  /** The steps by which a path is longer than another. */
  private static ValuePath beyond(ValuePath path, ValuePath other) {
    return new ValuePath(path.steps().stream().skip(other.steps().size()).toList());
  }

  private Inheritance inheritance(Subscription subscription, Mirror mirror, ValuePath inside) {
    ValuePath path =
        new ValuePath(
            Stream.concat(mirror.name().map(Value::of).stream(), inside.steps().stream()).toList());
    Optional<Digest> seal = subscription.asOf();
    Optional<List<Inheritance.Source>> sources =
        others
            .apply(subscription.producerId())
            .map(theirs -> new PropertyProvenance(theirs, others))
            .flatMap(
                producer ->
                    seal.flatMap(at -> producer.readsAt(at, mirror.section(), path))
                        .map(producer::lastWrites));
    return new Inheritance(subscription.producerId(), mirror.section(), path, seal, sources);
  }

  private Optional<Reads> readsAt(Digest seal, Mirror.Section section, ValuePath path) {
    DeploymentReplay replay = source.start().replay();
    List<Reads> reads = new ArrayList<>();
    HistoryRowReader.readAll(
        source,
        entry -> {
          if (reads.isEmpty()) {
            replay.apply(entry);
            if (replay.deployment().head().seal().equals(Optional.of(seal))) {
              reads.add(new Reads(entry.row().position(), readBy(replay, section, path)));
            }
          }
        });
    return reads.stream().findFirst();
  }

  private Set<Property> readBy(DeploymentReplay replay, Mirror.Section section, ValuePath path) {
    Layout layout = new ContentStore(source).layout(replay.deployment().topology());
    Set<Property> read = new LinkedHashSet<>();
    RuntimeFacts noting =
        (id, at) -> {
          read.add(new Property(id, at));
          return at.find(replay.instance(id).properties());
        };
    Evaluator evaluator = new Evaluator(layout, new JournaledFacts(replay::info, noting));
    for (Expression each : leaves(narrowed(ExposedValues.of(section, layout), path))) {
      try {
        var unused = evaluator.evaluate(each, Scope.deployment());
      } catch (EvaluationException outside) {
        // What it read up to there is still a source.
      }
    }
    return read;
  }

  /** The part that makes the value at the path, as far as that can be told without evaluating. */
  private static Expression narrowed(Map<String, Output> outputs, ValuePath path) {
    Map<String, Expression> all = new LinkedHashMap<>();
    outputs.forEach((name, output) -> all.put(name, output.value()));
    Expression part = Expression.dict(all);
    for (Value step : path.steps()) {
      Optional<Expression> inner =
          step instanceof Value.Int index
              ? part.asList()
                  .flatMap(items -> items.stream().skip(index.value().intValue()).findFirst())
              : part.asDict().map(entries -> entries.get(step.display()));
      if (inner.isEmpty()) {
        break;
      }
      part = inner.get();
    }
    return part;
  }

  /** Evaluated one by one, an entry that is unknown hides no other's sources. */
  private static List<Expression> leaves(Expression expression) {
    return expression instanceof Expression.Dict dict
        ? dict.entries().values().stream().flatMap(each -> leaves(each).stream()).toList()
        : List.of(expression);
  }

  private List<Inheritance.Source> lastWrites(Reads reads) {
    Map<Property, Found> last = new HashMap<>();
    find(
        reads.properties(),
        found -> {
          if (found.event().row().position() <= reads.position()) {
            last.put(found.property(), found);
          }
        });
    return reads.properties().stream()
        .flatMap(each -> Stream.ofNullable(last.get(each)))
        .map(
            found ->
                new Inheritance.Source(
                    found.property().instanceId(), found.property().path(), traced(found)))
        .toList();
  }
}
