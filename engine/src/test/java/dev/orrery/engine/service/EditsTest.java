package dev.orrery.engine.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class EditsTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  private NodeInstanceInfo before;

  @BeforeEach
  void install(@TempDir Path folder) {
    fixture.task(
        "create",
        call -> {
          EngineFixture.own(call).set(ValuePath.of("url"), Sensitives.mark(Value.of("hush-hush")));
          EngineFixture.own(call).set(ValuePath.of("old"), Value.of(1));
          return Outcome.done();
        });
    fixture.deploy(
        folder,
        "node_templates: {db: {type: cloudify.nodes.Root, interfaces: {cloudify.interfaces.lifecycle: {create: test.create}}}}");
    fixture.execute("install");
    before = fixture.instance("db");
  }

  private void edit(String properties) {
    InstanceEdit edit =
        new InstanceEdit(
            EngineFixture.ID,
            before.id(),
            Optional.of(before.version()),
            Optional.empty(),
            Optional.of((Value.Dict) EngineFixture.json(properties)),
            "ann");
    assertThat(fixture.await(orrery -> orrery.deployments().edit(edit)).error()).isEmpty();
  }

  @Test
  void propertiesAreReplacedInOneEventAndWhatWasSensitiveStaysSo() {
    edit("{'url': 'hush-hush', 'copy': 'at hush-hush', 'call': {'get_input': 'x'}}");

    assertThat(fixture.instance("db").version()).isEqualTo(before.version() + 1);
    assertThat(Sensitives.mask(fixture.instance("db").runtimeProperties()))
        .isEqualTo(
            EngineFixture.json(
                "{'url': '********', 'copy': '********', 'call': {'get_input': 'x'}}"));
    assertThat(fixture.journal().toString()).doesNotContain("hush-hush");
    fixture.assertVerifies();
  }

  @Test
  void anEditOfAnOlderVersionIsRefused() {
    edit("{'a': 1}");

    assertThatThrownBy(() -> edit("{'a': 2}"))
        .hasMessageContaining("has changed since it was read");
    assertThat(fixture.instance("db").runtimeProperties())
        .isEqualTo(EngineFixture.json("{'a': 1}"));
  }

  @Test
  void theWorkflowSetsAStateThatExists() {
    String parameters = "{'node_instance_id': '" + before.id() + "', 'state': '%s'}";

    assertThatThrownBy(() -> fixture.execute("edit_instance", parameters.formatted("odd")))
        .hasMessageContaining("'odd' is no state");
    fixture.execute("edit_instance", parameters.formatted("stopped"));
    assertThat(fixture.instance("db").state()).isEqualTo(InstanceState.STOPPED);
  }
}
