package dev.orrery.app.tosca;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ToscaWorkflowTest extends WithTosca {
  private Path withWorkflows(String workflows) throws IOException {
    return template(
        """
        interface_types: {Chores: {operations: {note: note.sh}}}
        node_types:
          Part:
            attributes: {size: {type: scalar-unit.size, default: 1 GB}}
            interfaces:
              Chores: {type: Chores}
              Standard: {create: {implementation: note.sh, inputs: {what: {get_attribute: [SELF, tosca_name]}}}}
        topology_template:
          node_templates:
            a: {type: Part}
            b:
              type: Part
              attributes: {size: 2 MB}
              requirements: [{dependency: {node: a, relationship: {interfaces: {Configure: {target_changed: ~changed}}}}}]
          groups: {both: {type: tosca.groups.Root, members: [a, b]}}
          workflows:
        """
            + workflows
                .replaceAll(
                    "say (\\w+)", "{call_operation: {operation: Chores.note, inputs: {what: $1}}}")
                .replaceAll(
                    "botch (\\w+)",
                    "{call_operation: {operation: Chores.note, inputs: {what: $1, fail: yes}}}")
                .indent(4));
  }

  private List<String> traceOf(String workflow, int status) throws IOException {
    Files.deleteIfExists(folder.resolve("trace"));
    execute(workflow).exited(status);
    return cli.trace();
  }

  @Test
  void stepsWaitForAllThatNameThemAndFiltersSkip() throws Exception {
    install(
            withWorkflows(
                """
                chores:
                  steps:
                    last: {target: b, target_relationship: dependency, activities: [{call_operation: Configure.target_changed}]}
                    left: {target: a, activities: [say left], on_success: [large, never]}
                    right: {target: b, activities: [say right, {set_state: stopped}], on_success: [large, stopped]}
                    large: {target: both, filter: [{size: [{greater_than: 1 MiB}, {less_than: 1 GB}]}], activities: [say small], on_success: last}
                    stopped: {target: both, filter: [{state: stopped}], activities: [{set_state: started}, say revived], on_success: last}
                    never: {target: a, filter: [{not: [{state: started}]}], activities: [say never], on_success: last}
                """))
        .succeeded();

    List<String> trace = traceOf("chores", 0);

    assertThat(trace)
        .containsExactlyInAnyOrder("left", "right", "small", "revived", "changed")
        .containsSubsequence("left", "small")
        .containsSubsequence("right", "revived")
        .endsWith("changed");
  }

  @Test
  void aFailureRunsItsHandlerOnceAndFailsTheExecution() throws Exception {
    Path template =
        withWorkflows(
            """
            risky:
              steps:
                one: {target: a, activities: [say one], on_success: two, on_failure: undo}
                two: {activities: [{inline: {workflow: inner, inputs: {word: two}}}], on_success: [three, always], on_failure: [undo, always]}
                three: {target: a, activities: [say three], on_failure: undo}
                undo: {target: a, activities: [say undo, {set_state: error}]}
                always: {target: b, activities: [say always]}
            inner:
              inputs: {word: {type: string, default: alone}}
              steps:
                first: {target: b, activities: [{call_operation: {operation: Chores.note, inputs: {what: {get_input: word}}}}], on_success: second}
                second: {target: b, activities: [botch botched, say unreached]}
            safe:
              steps:
                one: {target: a, activities: [say one], on_failure: undo}
                undo: {target: a, activities: [say undo]}
            """);
    install(template).succeeded();

    assertThat(traceOf("risky", 1))
        .startsWith("one", "two", "botched")
        .containsExactlyInAnyOrder("one", "two", "botched", "undo", "always");
    assertThat(traceOf("inner", 1)).containsExactly("alone", "botched");
    assertThat(traceOf("safe", 0)).containsExactly("one");
    cli.run("simulate", template, "-w", "risky", "--crash-sweep").succeeded();
  }

  @Test
  void deployAndUndeployReplaceTheGeneratedWorkflows() throws Exception {
    Path template =
        withWorkflows(
            """
            deploy:
              steps:
                before: {target: a, activities: [say before], on_success: all}
                all: {target: both, activities: [{delegate: deploy}, say after]}
            undeploy:
              steps:
                only: {target: a, activities: [say gone]}
            """);

    install(template).succeeded();
    cli.run("uninstall", "site").succeeded();
    cli.run("deployments", "delete", "site").succeeded();

    assertThat(cli.trace()).containsExactly("before", "a", "b", "after", "after", "gone");
    cli.run("simulate", template, "--crash-sweep").succeeded();
  }
}
