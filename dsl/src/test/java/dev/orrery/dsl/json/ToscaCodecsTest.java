package dev.orrery.dsl.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.tosca.ImplementationInputs;
import dev.orrery.dsl.api.tosca.ToscaWorkflow;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import org.junit.jupiter.api.Test;

/** Plans of release 0.1.0 hold these forms, so they must be read and written unchanged. */
class ToscaCodecsTest {
  @Test
  void aWorkflowKeepsItsStoredForm() {
    Value.Dict stored =
        dict(
            """
            {"name": "restart",
             "preconditions": [{"targets": {"db": null}}],
             "steps": [
              {"targets": {"web": {"all": [{"any": []}, {"none": [
                 {"attribute": "size", "value": {"get_attribute": ["SELF", "size"]}, "type": "integer",
                  "constraints": [{"operator": "equal", "argument": 0}]}]}]}},
               "name": "stop",
               "activities": [
                {"set_state": "stopped"},
                {"delegate": "undeploy"},
                {"inline": "other", "inputs": {"why": "now"}},
                {"call": [
                  {"node": "web", "operation": "Chores.note", "inputs": {}},
                  {"node": "web", "operation": "Chores.note", "inputs": {}, "relationship": 0, "on_target": false}]}],
               "on_success": [], "on_failure": null}]}
            """);

    ToscaWorkflow workflow = ToscaWorkflowCodec.read(stored);

    assertThat(workflow.steps().get(0).activities())
        .startsWith(new ToscaWorkflow.SetState("stopped"), new ToscaWorkflow.Delegate(false));
    assertThat(ValueJson.write(ToscaWorkflowCodec.write(workflow)))
        .isEqualTo(ValueJson.write(stored));
  }

  @Test
  void theInputsOfAnImplementationKeepTheirStoredForm() {
    Value.Dict stored =
        dict(
            """
            {"tosca.files": [
              {"path": "a/b", "name": "b", "placeholder": "<artifact a/b>"},
              {"path": "c", "name": "c", "placeholder": "<artifact c>", "location": "/opt/c",
               "remove": true, "checksum": "ab", "checksum_algorithm": "MD5"}],
             "tosca.outputs": [
              {"end": "SELF", "path": []},
              {"end": "TARGET", "path": ["m", "k"], "name": "deep", "required": true, "type": ""}],
             "tosca.host": [{"get_attribute": ["vm", "ip"]}]}
            """);

    ImplementationInputs inputs = ImplementationInputs.of(stored);

    assertThat(inputs.files())
        .extracting(ImplementationInputs.File::remove)
        .containsExactly(false, true);
    assertThat(ValueJson.write(Expression.asWritten(ImplementationInputsCodec.write(inputs))))
        .isEqualTo(ValueJson.write(stored));
  }

  private static Value.Dict dict(String json) {
    return (Value.Dict) ValueJson.parse(json);
  }
}
