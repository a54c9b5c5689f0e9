package dev.orrery.app.cli.blueprint;

import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.app.view.Fields;
import dev.orrery.app.view.Views;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Boxes, and arrows from each source to its targets. */
record Graph(List<Box> boxes, List<Arrow> arrows, Neighbours neighbours) {
  /**
   * @param detail a node's type, or an instance's state
   */
  record Box(String id, String detail) {}

  record Arrow(String source, String target, String type) {}

  static Graph of(Plan plan) {
    List<Box> boxes = new ArrayList<>();
    List<Arrow> arrows = new ArrayList<>();
    for (Node node : plan.nodes().values()) {
      boxes.add(new Box(node.id(), node.type()));
      node.relationships()
          .forEach(to -> arrows.add(new Arrow(node.id(), to.targetId(), to.type())));
    }
    return new Graph(boxes, arrows, Neighbours.NONE);
  }

  static Graph of(List<NodeInstanceInfo> instances, Neighbours neighbours) {
    List<Box> boxes = new ArrayList<>();
    List<Arrow> arrows = new ArrayList<>();
    for (NodeInstanceInfo each : instances) {
      boxes.add(new Box(each.id(), each.state().label()));
      each.relationships()
          .forEach(to -> arrows.add(new Arrow(each.id(), to.targetId(), to.type())));
    }
    return new Graph(boxes, arrows, neighbours);
  }

  /** What follows the last dot. */
  static String lastName(String dotted) {
    return dotted.substring(dotted.lastIndexOf('.') + 1);
  }

  Value.Dict json() {
    return new Fields()
        .list(
            "nodes",
            boxes,
            box -> new Fields().text("id", box.id()).text("label", box.detail()).build())
        .list(
            "edges",
            arrows,
            arrow ->
                new Fields()
                    .text("source_id", arrow.source())
                    .text("target_id", arrow.target())
                    .text("type", arrow.type())
                    .build())
        .list(
            "deployments",
            neighbours.boxes(),
            box -> new Fields().text("id", box.id()).text("state", box.detail()).build())
        .list("dependencies", neighbours.links(), Views::of)
        .build();
  }
}
