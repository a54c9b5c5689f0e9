package dev.orrery.engine.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.Orrery;
import dev.orrery.api.RequestedBy;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.deployment.Principal;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody who calls the engine from outside can pass for a deployment or a schedule. */
class RequesterNamesTest {
  private static final String BLUEPRINT =
      """
      node_templates:
        app:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.use, pull: test.drop}
      """;
  private static final String USER = "demo/alice";

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @Test
  void onlyTheConsumerItselfIsExemptFromTheGuardOfItsProducer() {
    Bundle empty = EngineFixture.bundle(folder, "node_templates: {a: {type: cloudify.nodes.Root}}");
    fixture.await(orrery -> orrery.deployments().apply("db", empty, Arguments.none(), "tester"));
    fixture
        .task(
            "use",
            call -> {
              call.neighbourhood()
                  .subscribe("db", Dependency.Kind.PROXY, List.of(), Optional.empty());
              return Outcome.done();
            })
        .task(
            "drop",
            call -> {
              String own = call.neighbourhood().caller().name();
              call.neighbourhood().call(orrery -> orrery.deployments().delete("db", false, own));
              return Outcome.done();
            })
        .deploy(folder, BLUEPRINT);
    fixture.execute("install");

    for (String name : List.of(USER, "demo/" + fixture.instance("app").id())) {
      assertThatThrownBy(() -> fixture.execute(ExecutionRequest.of("db", "uninstall", name)))
          .hasMessageContaining("used by demo");
      assertThatThrownBy(
              () -> fixture.await(orrery -> orrery.deployments().delete("db", false, name)))
          .hasMessageContaining("used by demo");
    }
    assertThat(fixture.execute("pull").error()).isEmpty();
    assertThat(fixture.sandbox().storage().catalog().deployment("db")).isEmpty();
  }

  @Test
  void everyKindOfRequestIsJournaledInAUsersName() {
    Bundle bundle = EngineFixture.bundle(folder, BLUEPRINT);
    fixture.await(orrery -> orrery.deployments().apply(bundle, DeploymentRequest.of("demo", USER)));
    fixture.execute(ExecutionRequest.of("demo", "install", USER));
    InstanceEdit edit =
        new InstanceEdit(
            "demo",
            fixture.instance("app").id(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            USER);
    fixture.await(orrery -> orrery.deployments().edit(edit));
    fixture.await(orrery -> orrery.deployments().update(UpdateRequest.of("demo", USER)));

    Set<String> names = new HashSet<>();
    fixture
        .await(orrery -> orrery.audit("demo"))
        .events(EventFilter.ALL, event -> event.requestedBy().ifPresent(names::add));
    fixture
        .await(orrery -> orrery.blueprints().list())
        .forEach(each -> names.add(each.createdBy()));
    assertThat(names).containsExactly("demo%2Falice");
  }

  @Test
  void everyParameterForTheRequesterIsMarked() {
    assertThat(
            Stream.of(Orrery.class.getMethods())
                .flatMap(service -> Stream.of(service.getReturnType().getMethods()))
                .flatMap(method -> Stream.of(method.getParameters()))
                .filter(parameter -> parameter.getName().equals("requestedBy")))
        .isNotEmpty()
        .allMatch(parameter -> parameter.isAnnotationPresent(RequestedBy.class));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alice",
        "",
        "/",
        "web/alice",
        "a by the schedule b",
        "a by the schedule by the schedule b"
      })
  void aUsersNameIsReadBackAsThatUser(String name) {
    Principal user = new Principal.User(name);

    assertThat(Principal.named(user.name())).isEqualTo(user);
  }

  @Test
  void theNamesOfTheFirstReleaseKeepTheirMeaning() {
    assertThat(Principal.named("shop/db_a1b2c3").deploymentId()).contains("shop");
    assertThat(Principal.named("shop:db by the schedule nightly"))
        .isEqualTo(new Principal.OfSchedule("shop:db", "nightly"));
    assertThat(Principal.named("alice").name()).isEqualTo("alice");
  }
}
