package dev.orrery.engine.read.activity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ActivityReaderTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();

  /** Clients page by offset while the execution runs. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void anExecutionsActivitiesOnlyEverGrowAtTheEnd(long seed, @TempDir Path folder) {
    fixture
        .taking("talk", Duration.ofMillis(100))
        .task(
            "talk",
            call -> {
              call.log(LogLevel.INFO, "from " + call.subject().runner().id());
              return Outcome.done();
            })
        .begin(seed)
        .deploy(
            folder,
            """
            node_templates:
              web:
                type: cloudify.nodes.Root
                instances: {deploy: 4}
                interfaces: {cloudify.interfaces.lifecycle: {create: test.talk, start: test.talk}}
            """);
    List<List<Activity>> readings = new ArrayList<>();
    fixture
        .sandbox()
        .crashAfterWriteIf(
            () -> {
              List<Activity> now = new ArrayList<>();
              ActivityReader.read(
                  fixture.sandbox().storage(), EngineFixture.ID, Optional::isPresent, now::add);
              readings.add(now);
              return false;
            });

    fixture.execute("install");

    List<Activity> all = readings.get(readings.size() - 1);
    assertThat(all).filteredOn(Activity::isLogLine).hasSize(8);
    assertThat(readings)
        .allSatisfy(earlier -> assertThat(all.subList(0, earlier.size())).isEqualTo(earlier));
  }
}
