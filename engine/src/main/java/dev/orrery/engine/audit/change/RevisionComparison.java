package dev.orrery.engine.audit.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.BlueprintDifference;
import dev.orrery.api.audit.BlueprintDifference.Kind;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.Differences;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.store.vault.ComposedSecrecy;
import dev.orrery.engine.store.vault.KnownSecrets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Compares two revisions of a deployment.
 *
 * @param holdsFiles whether the blueprints' files are among the contents
 */
public record RevisionComparison(ContentStore contents, boolean holdsFiles, Disclosure disclosure) {
  /** A scale changes the topology too, but only in its instances. */
  boolean differ(PlanRevision one, PlanRevision other) {
    return !one.equals(other)
        && !(one.blueprint().files().equals(other.blueprint().files())
            && topologyOf(one).inputs().equals(topologyOf(other).inputs())
            && topologyOf(one).plan().equals(topologyOf(other).plan()));
  }

  /** The differences of the inputs, the plan and the files. */
  Differences withInputs(PlanRevision from, PlanRevision to) {
    List<Difference> inputs =
        ValueChange.between(
                Optional.of(topologyOf(from).inputs()), Optional.of(topologyOf(to).inputs()))
            .stream()
            .map(
                it ->
                    new Difference(
                        Difference.Kind.INPUT,
                        Optional.empty(),
                        it.path(),
                        it.before(),
                        it.after()))
            .map(disclosure::masked)
            .toList();
    return new Differences(inputs, between(from, to));
  }

  /** The differences of the plan, with its inputs folded in, and then of the files. */
  public List<BlueprintDifference> between(PlanRevision from, PlanRevision to) {
    if (!differ(from, to)) {
      return List.of();
    }
    TextMask mask = maskFor(from, to);
    List<BlueprintDifference> found = new ArrayList<>();
    ValueChange.between(treeOf(from), treeOf(to))
        .forEach(change -> found.add(inPlan(change, mask)));
    found.addAll(inFiles(from.blueprint().files(), to.blueprint().files(), mask));
    return found;
  }

  private List<BlueprintDifference> inFiles(Digest from, Digest to, TextMask mask) {
    if (from.equals(to)) {
      return List.of();
    }
    return holdsFiles
        ? new FileComparison(contents, mask, disclosure.textOfFiles()).between(from, to)
        : List.of(
            new BlueprintDifference(
                Kind.FILE,
                ValuePath.WHOLE,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.of("this export was made without them")));
  }

  private Topology topologyOf(PlanRevision revision) {
    return contents.layout(revision.topology()).topology();
  }

  /** A sensitive value stands as its hash, so that a change of one is seen. */
  private Optional<Value> treeOf(PlanRevision revision) {
    Secrecy fingerprinting =
        encrypting(
            leaf ->
                leaf instanceof Value.Sensitive marked
                    ? new Value.Encrypted(
                        Digest.of(ValueJson.write(marked.clear()).getBytes(UTF_8)).hex())
                    : leaf);
    return Optional.of(PlanTree.of(fingerprinting.masked(topologyOf(revision).plan())));
  }

  private static BlueprintDifference inPlan(ValueChange change, TextMask mask) {
    Optional<String> diff =
        change.before().orElse(null) instanceof Value.Text before
                && change.after().orElse(null) instanceof Value.Text after
                && (before.value().contains("\n") || after.value().contains("\n"))
            ? TextDiff.between(before.value(), after.value(), mask)
            : Optional.empty();
    return new BlueprintDifference(
        Kind.PLAN,
        change.path(),
        change.before().map(mask::apply),
        change.after().map(mask::apply),
        diff,
        Optional.empty());
  }

  /**
   * It knows the credentials that are written in either blueprint, and the hidden inputs' names.
   */
  private TextMask maskFor(PlanRevision from, PlanRevision to) {
    List<Value> written = new ArrayList<>();
    Set<String> hidden = new HashSet<>();
    Secrecy noting =
        encrypting(
            leaf -> {
              if (leaf instanceof Value.Sensitive) {
                written.add(leaf);
              }
              return leaf;
            });
    for (PlanRevision revision : List.of(from, to)) {
      // The topology has them encrypted, and the plan as it was compiled has them in clear.
      Plan plan = noting.masked(contents.plan(revision.blueprint().plan()));
      plan.inputs().entrySet().stream()
          .filter(input -> input.getValue().hidden())
          .forEach(input -> hidden.add(input.getKey().toLowerCase(Locale.ROOT)));
    }
    Secrecy names =
        new ComposedSecrecy(
            (name, isHidden) ->
                disclosure
                    .names()
                    .covers(name, isHidden || hidden.contains(name.toLowerCase(Locale.ROOT))),
            value -> value,
            value -> value);
    return new TextMask(names, new KnownSecrets(names, new Value.Items(written)));
  }

  private Secrecy encrypting(UnaryOperator<Value> leaves) {
    return new ComposedSecrecy(
        disclosure.names()::covers, value -> value, value -> Sensitives.mapLeaves(value, leaves));
  }
}
