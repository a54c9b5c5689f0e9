package dev.orrery.engine.workflow.update;

import java.util.List;
import java.util.stream.Collectors;

/** Small blueprints for updates, in which every operation is the task {@code test.NAME}. */
final class UpdateBlueprints {

  private static final String TYPES =
      """
      node_types:
        Plain:
          derived_from: cloudify.nodes.Root
          properties: {size: {default: 1}}
          interfaces:
            cloudify.interfaces.lifecycle:
              create: test.create
              start: test.start
              stop: test.stop
              delete: test.delete
        Updating:
          derived_from: Plain
          interfaces:
            cloudify.interfaces.lifecycle: {preupdate: test.preupdate, update: test.update}
        Drifting:
          derived_from: Updating
          interfaces:
            cloudify.interfaces.lifecycle: {check_drift: test.check_drift}
        Healing:
          derived_from: Updating
          interfaces:
            cloudify.interfaces.lifecycle: {heal: test.heal}
            cloudify.interfaces.validation: {check_status: test.check_status}
      relationships:
        uses:
          derived_from: cloudify.relationships.connected_to
          source_interfaces: &both
            cloudify.interfaces.relationship_lifecycle: {establish: test.establish, unlink: test.unlink}
          target_interfaces: *both
        greets:
          derived_from: cloudify.relationships.connected_to
          source_interfaces:
            cloudify.interfaces.relationship_lifecycle: {establish: test.establish}
        watches:
          derived_from: uses
          source_interfaces:
            cloudify.interfaces.relationship_lifecycle: {check_drift: test.check_link, update: test.update}
        in: {derived_from: cloudify.relationships.contained_in}
      """;

  private UpdateBlueprints() {}

  /** Each node is {@code NAME TYPE SIZE}, and then any number of {@code RELATIONSHIP:TARGET}. */
  static String of(String... nodes) {
    StringBuilder text = new StringBuilder(TYPES + "node_templates:\n");
    for (String node : nodes) {
      List<String> words = List.of(node.split(" "));
      String relationships =
          words.stream()
              .skip(3)
              .map(word -> "{type: " + word.replace(":", ", target: ") + "}")
              .collect(Collectors.joining(", "));
      text.append(
          "  %s: {type: %s, properties: {size: %s}, relationships: [%s]}\n"
              .formatted(
                  words.get(0),
                  words.get(1),
                  words.get(2).replaceFirst("^\\$(.*)", "{get_input: $1}"),
                  relationships));
    }
    return text.toString();
  }

  /** One of each: removed, added, reinstalled with contents, updated in place, and relinked. */
  static final String BEFORE =
      of(
          "db Plain 1",
          "schema Plain 1 in:db",
          "queue Plain 1",
          "legacy Plain 1 uses:queue",
          "mail Plain 1",
          "web Plain 1 uses:db uses:legacy uses:mail greets:schema",
          "api Updating 1 uses:queue");

  static final String AFTER =
      of(
          "db Plain 2",
          "schema Plain 1 in:db",
          "queue Plain 2",
          "cache Plain 1 uses:db",
          "mail Plain 1",
          "web Plain 1 uses:cache uses:db greets:schema",
          "api Updating 2 uses:queue uses:mail");
}
