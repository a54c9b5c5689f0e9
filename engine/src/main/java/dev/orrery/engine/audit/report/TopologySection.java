package dev.orrery.engine.audit.report;

import static dev.orrery.engine.audit.report.HtmlFragments.all;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.audit.Snapshot;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The nodes as a drawing, and as a table with their instances. */
final class TopologySection {
  private static final int MOST_DRAWN = 40;
  private static final int MOST_LISTED = 200;
  private static final int MOST_PER_NODE = 8;
  private static final String ADVICE = "“audit state” lists all.";

  private TopologySection() {}

  static DomContent of(Snapshot snapshot) {
    List<NodeGroup> nodes = NodeGroup.of(snapshot);
    if (nodes.isEmpty()) {
      return HtmlFragments.note("The deployment has no instances.");
    }
    return each(
        HtmlFragments.note(
            "At the end of the history. A box is contained in the one around it, and an arrow points"
                + " to the target of any other relationship."),
        div(new TopologyChart(nodes.stream().limit(MOST_DRAWN).toList()).html()).withClass("table"),
        HtmlFragments.leftOut(
            nodes.size() - MOST_DRAWN, "node", "Nor are the relationships to them drawn."),
        details(
            summary("Relationships and instances, by node"),
            HtmlFragments.table(
                List.of("Node", "Relationships", "Instances"),
                nodes.stream().limit(MOST_LISTED).map(TopologySection::row)),
            HtmlFragments.leftOut(nodes.size() - MOST_LISTED, "node", ADVICE)));
  }

  private static DomContent row(NodeGroup node) {
    // The odd ones out are those that a reader looks for.
    Map<InstanceState, Long> peers =
        node.instances().stream().collect(groupingBy(NodeInstanceInfo::state, counting()));
    return tr(
        td(ReportText.name(node.id())),
        td(
            all(node.container().stream().map(id -> relationship("contained in", id))),
            all(
                node.links().stream()
                    .limit(MOST_PER_NODE)
                    .map(link -> relationship(shortType(link.type()), link.targetId()))),
            more(node.links().size())),
        td(
            all(
                node.instances().stream()
                    .sorted(Comparator.comparing(each -> peers.getOrDefault(each.state(), 0L)))
                    .limit(MOST_PER_NODE)
                    .map(TopologySection::instance)),
            more(node.instances().size())));
  }

  private static String shortType(String type) {
    return ReportText.name(type.replaceFirst("^cloudify\\.relationships\\.", ""));
  }

  private static DomContent relationship(String kind, String target) {
    return div(span(kind + " ").withClass("note"), text(ReportText.name(target)));
  }

  private static DomContent instance(NodeInstanceInfo instance) {
    return div(
        StateBadge.of(instance.state()).html(),
        text(" " + ReportText.name(instance.id())),
        all(
            instance.hostId().stream()
                .filter(host -> !host.equals(instance.id()))
                .map(host -> span(" on " + ReportText.name(host)).withClass("note"))));
  }

  private static DomContent more(int all) {
    return all <= MOST_PER_NODE
        ? HtmlFragments.NOTHING
        : div("and " + ReportText.number(all - MOST_PER_NODE) + " more").withClass("note");
  }
}
