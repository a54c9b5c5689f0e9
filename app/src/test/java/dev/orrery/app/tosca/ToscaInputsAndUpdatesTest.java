package dev.orrery.app.tosca;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ToscaInputsAndUpdatesTest extends WithTosca {
  private static final String MACHINE =
      """
      topology_template:
        inputs: {on: {type: map}, ports: {type: list}, release: {type: version}}
        node_templates: {vm: {type: Compute, attributes: {%s}}}
        outputs:
          all:
            value:
              - get_input: on
              - get_input: ports
              - get_input: release
              - get_attribute: [vm, public_address]
      """;

  private String outputs() {
    return cli.query("deployments", "outputs", "site").get("all").toString();
  }

  @Test
  void inputsAreYaml12AndADroppedAttributeIsGone() throws Exception {
    Path template = template(MACHINE.formatted("public_address: 192.0.2.1"));
    Path first = cli.write("first.yaml", "on: {no: 010}\nrelease: 3.10\n");
    cli.run("install", template, "-i", first, "-i", "ports=[22:22]").succeeded();
    assertThat(outputs()).isEqualTo("[{\"no\":10},[\"22:22\"],\"3.10\",\"192.0.2.1\"]");

    Path second = cli.write("second.yaml", "ports: [NO]\n");
    cli.run("deployments", "update", "site", template(MACHINE.formatted("")), "-i", second)
        .succeeded();
    assertThat(outputs()).isEqualTo("[{\"no\":10},[\"NO\"],\"3.10\",null]");
  }
}
