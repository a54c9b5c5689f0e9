package dev.orrery.engine.audit.report;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.engine.audit.report.HtmlFragments.Shape;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Draws nodes as rows of nested boxes. All relationships to one node share a line beside the boxes,
 * which ends in an arrow at that node.
 */
final class TopologyChart {
  private static final int WIDTH = 1000;
  private static final int BOXES = 720;
  private static final int ROW = 32;
  private static final int INSET = 6;
  private static final int INDENT = 16;
  private static final int DEEPEST = 8;
  private static final int STATES_AT = 400;
  private static final double LETTER = 7.9;

  private final List<NodeGroup> nodes;
  private final Map<String, Integer> rows = new HashMap<>();
  private final int[] depth;
  private final int[] top;
  private final int[] bottom;

  /** The line to one node, from those in these rows. */
  private record Bus(int target, SortedSet<Integer> sources) {
    int from() {
      return Math.min(target, sources.first());
    }

    int to() {
      return Math.max(target, sources.last());
    }
  }

  /** Each node must be followed by all that it contains. */
  TopologyChart(List<NodeGroup> nodes) {
    this.nodes = nodes;
    depth = new int[nodes.size()];
    top = new int[nodes.size()];
    bottom = new int[nodes.size()];
    int y = 0;
    for (int row = 0; row < nodes.size(); row++) {
      rows.put(nodes.get(row).id(), row);
      int container = containerOf(row);
      depth[row] = container < 0 ? 0 : depth[container] + 1;
      top[row] = container < 0 ? y + INSET : bottom[container] - (container == row - 1 ? 0 : 2);
      y = top[row] + ROW;
      bottom[row] = y;
      for (int outer = container; outer >= 0; outer = containerOf(outer)) {
        y += INSET;
        bottom[outer] = y;
      }
    }
  }

  private int containerOf(int row) {
    return nodes.get(row).container().map(rows::get).orElse(-1);
  }

  DomContent html() {
    int height = IntStream.of(bottom).max().orElse(0) + INSET;
    return new Shape("svg", "topology")
        .attr("viewBox", "0 0 " + WIDTH + " " + height)
        .attr("role", "img")
        .attr("aria-label", "The nodes, as the table below lists them")
        .with(IntStream.range(0, nodes.size()).mapToObj(this::box))
        .with(lines());
  }

  private DomContent box(int row) {
    NodeGroup node = nodes.get(row);
    int left = 1 + Math.min(depth[row], DEEPEST) * INDENT;
    List<StateBadge> states = NodeGroup.countByState(node.instances());
    boolean fits =
        states.stream().mapToInt(state -> state.text().length() + 2).sum() * LETTER
            < right(row) - STATES_AT;
    Shape counts = text(STATES_AT, row);
    for (StateBadge state : states) {
      String label = fits ? state.text() : state.text().replaceFirst(" [a-z]+$", "");
      counts.with(new Shape("tspan", state.tone()).attr("dx", 12).withText(label));
    }
    String words = states.stream().map(StateBadge::word).collect(joining(", "));
    String name = ReportText.shortened(node.id(), (int) ((STATES_AT - left - 10) / LETTER));
    return new Shape("g", "")
        .tooltip(ReportText.name(node.id()) + ": " + words)
        .with(
            new Shape("rect", states.size() == 1 ? states.get(0).tone() : "warn")
                .attr("x", left)
                .attr("y", top[row])
                .attr("width", right(row) - left)
                .attr("height", bottom[row] - top[row])
                .attr("rx", 5),
            text(left + 10, row).withClass("name").withText(name),
            counts);
  }

  private Shape text(int x, int row) {
    return new Shape("text", "").attr("x", x).attr("y", middle(row) + 4);
  }

  private int right(int row) {
    return BOXES - Math.min(depth[row], DEEPEST) * INSET;
  }

  private int middle(int row) {
    return top[row] + ROW / 2;
  }

  /** Short lines go nearest to the boxes, and lines that do not meet share a track. */
  private List<DomContent> lines() {
    List<Bus> buses = buses();
    List<BitSet> taken = new ArrayList<>();
    int[] tracks = new int[buses.size()];
    for (int index = 0; index < buses.size(); index++) {
      BitSet span = new BitSet();
      span.set(buses.get(index).from(), buses.get(index).to() + 1);
      int track = 0;
      while (track < taken.size() && taken.get(track).intersects(span)) {
        track++;
      }
      if (track == taken.size()) {
        taken.add(new BitSet());
      }
      taken.get(track).or(span);
      tracks[index] = track;
    }
    int gap = Math.min(24, (WIDTH - BOXES - 30) / Math.max(1, taken.size()));
    return IntStream.range(0, buses.size())
        .mapToObj(index -> line(buses.get(index), BOXES + 28 + tracks[index] * gap))
        .toList();
  }

  private List<Bus> buses() {
    Map<Integer, Bus> buses = new TreeMap<>();
    for (int row = 0; row < nodes.size(); row++) {
      for (Relationship link : nodes.get(row).links()) {
        Integer target = rows.get(link.targetId());
        if (target != null) {
          buses.computeIfAbsent(target, key -> new Bus(key, new TreeSet<>())).sources().add(row);
        }
      }
    }
    return buses.values().stream().sorted(comparingInt(bus -> bus.to() - bus.from())).toList();
  }

  /** Lines leave a box below its middle and arrive above it, so that the two never merge. */
  private DomContent line(Bus bus, int x) {
    int arrival = middle(bus.target()) - 6;
    int tip = right(bus.target());
    Shape line =
        new Shape("g", "link").tooltip("to " + ReportText.name(nodes.get(bus.target()).id()));
    for (int source : bus.sources()) {
      int y = middle(source) + 6;
      line.with(
          new Shape("path", "").attr("d", "M" + right(source) + " " + y + "H" + x + "V" + arrival),
          new Shape("circle", "").attr("cx", x).attr("cy", y).attr("r", 2.5));
    }
    return line.with(
        new Shape("path", "").attr("d", "M" + x + " " + arrival + "H" + tip),
        new Shape("path", "arrow").attr("d", "M" + tip + " " + arrival + "l9 -4v8z"));
  }
}
