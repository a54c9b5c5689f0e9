package dev.orrery.app.cli.blueprint;

import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import java.util.ArrayList;
import java.util.List;

/** Boxes, and arrows from each source to its targets. */
record Diagram(List<Box> boxes, List<Arrow> arrows, LinkedDeployments linked) {
  /**
   * @param detail a node's type, or an instance's state
   */
  record Box(String id, String detail) {}

  record Arrow(String source, String target, String type) {}

  static Diagram of(Plan plan) {
    List<Box> boxes = new ArrayList<>();
    List<Arrow> arrows = new ArrayList<>();
    for (Node node : plan.nodes().values()) {
      boxes.add(new Box(node.id(), node.type()));
      node.relationships()
          .forEach(to -> arrows.add(new Arrow(node.id(), to.targetId(), to.type())));
    }
    return new Diagram(boxes, arrows, LinkedDeployments.NONE);
  }

  static Diagram of(List<NodeInstanceInfo> instances, LinkedDeployments linked) {
    List<Box> boxes = new ArrayList<>();
    List<Arrow> arrows = new ArrayList<>();
    for (NodeInstanceInfo each : instances) {
      boxes.add(new Box(each.id(), each.state().label()));
      each.relationships()
          .forEach(to -> arrows.add(new Arrow(each.id(), to.targetId(), to.type())));
    }
    return new Diagram(boxes, arrows, linked);
  }

  /** What follows the last dot. */
  static String lastName(String dotted) {
    return dotted.substring(dotted.lastIndexOf('.') + 1);
  }

  Value.Dict json() {
    FieldTable<Box> named = new FieldTable<Box>().text("id", Box::id);
    FieldTable<Arrow> edge =
        new FieldTable<Arrow>()
            .text("source_id", Arrow::source)
            .text("target_id", Arrow::target)
            .text("type", Arrow::type);
    return new JsonBuilder()
        .value("nodes", named.only("id").text("label", Box::detail).ofAll(boxes))
        .value("edges", edge.ofAll(arrows))
        .value("deployments", named.only("id").text("state", Box::detail).ofAll(linked.boxes()))
        .list("dependencies", linked.links(), JsonViews::of)
        .build();
  }
}
