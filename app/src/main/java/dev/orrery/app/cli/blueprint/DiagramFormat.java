package dev.orrery.app.cli.blueprint;

import dev.orrery.api.Dependency;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The languages that a graph is written in. */
enum DiagramFormat {
  DOT {
    @Override
    List<String> lines(Diagram graph) {
      List<String> lines = new ArrayList<>(List.of("digraph {", "  node [shape=box];"));
      for (Diagram.Box box : graph.boxes()) {
        lines.add(
            "  %s [label=%s];".formatted(quoted(box.id()), quoted(box.id() + "\n" + box.detail())));
      }
      for (Diagram.Arrow arrow : graph.arrows()) {
        String label = quoted(Diagram.lastName(arrow.type()));
        lines.add(
            "  %s -> %s [label=%s];"
                .formatted(quoted(arrow.source()), quoted(arrow.target()), label));
      }
      for (Diagram.Box box : graph.linked().boxes()) {
        lines.add(
            "  %s [shape=folder, label=%s];"
                .formatted(deployment(box.id()), quoted(box.id() + "\n" + box.detail())));
      }
      for (Dependency link : graph.linked().links()) {
        String ends = deployment(link.consumerId()) + " -> " + deployment(link.producerId());
        lines.add("  %s [style=dashed, label=%s];".formatted(ends, quoted(link.kind().label())));
      }
      lines.add("}");
      return lines;
    }

    /** Kept apart from an instance with the same id. */
    private String deployment(String id) {
      return quoted("deployment " + id);
    }

    private String quoted(String text) {
      return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
  },

  MERMAID {
    @Override
    List<String> lines(Diagram graph) {
      List<String> lines = new ArrayList<>(List.of("flowchart TD"));
      // Mermaid's ids allow few characters, and reserve words such as "end".
      Map<String, String> ids = new HashMap<>();
      for (Diagram.Box box : graph.boxes()) {
        String id = "n" + ids.size();
        ids.put(box.id(), id);
        lines.add("  %s[\"%s<br>%s\"]".formatted(id, escaped(box.id()), escaped(box.detail())));
      }
      for (Diagram.Arrow arrow : graph.arrows()) {
        String label = escaped(Diagram.lastName(arrow.type()));
        lines.add(
            "  %s -->|\"%s\"| %s"
                .formatted(ids.get(arrow.source()), label, ids.get(arrow.target())));
      }
      Map<String, String> deployments = new HashMap<>();
      for (Diagram.Box box : graph.linked().boxes()) {
        String id = "d" + deployments.size();
        deployments.put(box.id(), id);
        lines.add("  %s[[\"%s<br>%s\"]]".formatted(id, escaped(box.id()), escaped(box.detail())));
      }
      for (Dependency link : graph.linked().links()) {
        lines.add(
            "  %s -.->|\"%s\"| %s"
                .formatted(
                    deployments.get(link.consumerId()),
                    link.kind().label(),
                    deployments.get(link.producerId())));
      }
      return lines;
    }

    private String escaped(String text) {
      return MERMAID_MARKUP.matcher(text).replaceAll(c -> "#" + c.group().codePointAt(0) + ";");
    }
  };

  private static final Pattern MERMAID_MARKUP = Pattern.compile("[^\\p{L}\\p{N} ._-]");

  abstract List<String> lines(Diagram graph);
}
