package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.workflow.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The links that were established with attributes. One is made again when those have changed. */
final class LinkInputs {
  private final DeploymentBeforeUpdate current;
  private final Layout layout;
  private final PendingInstanceWork pendingWork;
  private final AttributeReads values;

  LinkInputs(DeploymentBeforeUpdate current, Layout layout) {
    this.current = current;
    this.layout = layout;
    this.pendingWork = current.pendingWork().under(layout);
    this.values = new AttributeReads(current, layout);
  }

  /** The established links whose {@code establish} reads one of these nodes. */
  List<Link> reading(NodeInstance source, Set<String> nodeIds) {
    return established(source)
        .filter(
            link ->
                callsOf(source, link)
                    .map(call -> producerOf(call, source, link))
                    .anyMatch(nodeIds::contains))
        .toList();
  }

  List<Step> noting(NodeInstance source, Set<String> changingNodes) {
    Map<Link, Value> notes = new LinkedHashMap<>();
    reading(source, changingNodes).stream()
        .filter(link -> pendingWork.inputsOf(source, link).isEmpty())
        .forEach(link -> notes.put(link, values.noteOf(digestsOf(source, link))));
    return pendingWork.notingLinkInputs(source, notes);
  }

  List<Link> changed(NodeInstance source) {
    return established(source)
        .filter(
            link ->
                pendingWork
                    .inputsOf(source, link)
                    .filter(note -> values.differ(note, digestsOf(source, link)))
                    .isPresent())
        .toList();
  }

  /** One link after the other, so that the source is never without all of them. */
  List<Step> relinking(NodeInstance source) {
    return changed(source).stream()
        .map(List::of)
        .flatMap(
            one ->
                Stream.concat(
                    pendingWork.unlinking(source, one).stream(),
                    pendingWork.establishing(source, one).stream()))
        .toList();
  }

  /** At an update's end, only the note of a change that nothing has acted on stays. */
  List<Step> settling(NodeInstance source) {
    return pendingWork.forgettingLinkInputs(source, changed(source));
  }

  private Stream<Link> established(NodeInstance source) {
    return source.links().stream()
        .filter(
            link ->
                current.isStarted(source.id())
                    && current.isStarted(link.targetId())
                    && !pendingWork.isLoose(source, link));
  }

  private Stream<AttributeReads.Call> callsOf(NodeInstance source, Link link) {
    return AttributeReads.in(layout.relationship(source, link), "establish");
  }

  private String producerOf(AttributeReads.Call call, NodeInstance source, Link link) {
    return switch (call.subject()) {
      case "TARGET" -> layout.relationship(source, link).targetId();
      case "SOURCE", "SELF" -> source.nodeId();
      default -> call.subject();
    };
  }

  private Map<String, Value> digestsOf(NodeInstance source, Link link) {
    Map<String, Value> digests = new LinkedHashMap<>();
    Scope scope = Scope.relationship(source.id(), link.targetId());
    callsOf(source, link)
        .forEach(
            call ->
                digests.put(
                    AttributeReads.nameOf(call, ""), values.digestOf(call, Stream.of(scope))));
    return digests;
  }
}
