package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Plan;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarningsTest {
  @TempDir Path folder;

  private List<String> warningsOf(String sections) {
    Compilation<Plan> compiled = TestBlueprints.compile(folder, sections);
    assertThat(compiled.diagnostics().errors()).isEmpty();
    return compiled.diagnostics().warnings().stream()
        .map(each -> each.line() + " " + each.message())
        .toList();
  }

  @Test
  void anInputIsUsedWhereverItIsRead() {
    assertThat(
            warningsOf(
                """
                inputs:
                  forgotten: {}
                  in_a_type: {}
                  in_an_input: {default: 1}
                  by_path: {default: {a: {get_input: in_an_input}}}
                node_types:
                  Unused: {properties: {p: {default: {get_input: in_a_type}}}}
                outputs:
                  a: {value: {concat: [{get_input: [by_path, a], type: string}]}}
                """))
        .containsExactly("4 nothing reads the input 'forgotten'");
  }

  @Test
  void aComputedNameMayReadAnyInput() {
    assertThat(
            warningsOf(
                """
                inputs: {which: {default: other}, other: {default: 1}}
                outputs: {a: {value: {get_input: {get_input: which}}}}
                """))
        .isEmpty();
  }

  @Test
  void aMisspeltInputIsOneErrorAndNoWarning() {
    Compilation<Plan> compiled =
        TestBlueprints.compile(
            folder, "inputs: {port: {}}\noutputs: {a: {value: {get_input: prot}}}");

    assertThat(compiled.diagnostics().all())
        .extracting(Diagnostic::name)
        .containsExactly("unknown-input");
  }

  @Test
  void anOutputCannotChooseAmongInstancesHoweverTheyComeAbout() {
    assertThat(
            warningsOf(
                """
                inputs: {count: {default: 3}}
                node_templates:
                  one: {type: cloudify.nodes.Root}
                  vm:
                    type: cloudify.nodes.Root
                    capabilities: {scalable: {properties: {default_instances: {get_input: count}}}}
                  app:
                    type: cloudify.nodes.Root
                    relationships: [{type: cloudify.relationships.contained_in, target: vm}]
                  member: {type: cloudify.nodes.Root}
                groups: {inner: {members: [member]}, outer: {members: [inner]}}
                policies:
                  once: {type: cloudify.policies.scaling, targets: [inner]}
                  twice: {type: cloudify.policies.scaling, targets: [outer], properties: {default_instances: 2}}
                outputs:
                  single: {value: {get_attribute: [one, ip]}}
                  listed: {value: {get_attributes_list: [vm, ip]}}
                  contained: {value: {concat: [x, {get_attribute: [app, ip]}]}}
                capabilities:
                  grouped: {value: {get_attribute: [member, ip]}}
                """))
        .containsExactly(
            "20 'app' has several instances, so 'contained' will have no value",
            "22 'member' has several instances, so 'grouped' will have no value");
  }

  @Test
  void aGroupsOwnPoliciesWillNotFireButAScalingPolicyCounts() {
    assertThat(
            warningsOf(
                """
                node_templates: {vm: {type: cloudify.nodes.Root}}
                groups:
                  all:
                    members: [vm]
                    policies:
                      down:
                        type: cloudify.policies.types.host_failure
                        triggers:
                          mend:
                            type: cloudify.policies.triggers.execute_workflow
                            parameters: {workflow: heal}
                      quiet: {type: cloudify.policies.types.host_failure}
                policies: {size: {type: cloudify.policies.scaling, targets: [all]}}
                """))
        .containsExactly(
            "8 the policy 'down' of the group 'all' will not fire, nor will its triggers: mend",
            "14 the policy 'quiet' of the group 'all' will not fire");
  }
}
