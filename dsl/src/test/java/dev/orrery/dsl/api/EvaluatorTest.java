package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorTest {
  private static final String BLUEPRINT =
      """
      inputs: {login: {default: {get_secret: [db, login]}}}
      node_types: {App: {properties: {url: {default: {concat: ['http://', {get_attribute: [SELF, ip]}]}}}}}
      node_templates:
        db: {type: App}
        ip: {type: App}
        vm: {type: App}
        idle: {type: App, instances: {deploy: 0}}
        app:
          type: App
          relationships: [{type: cloudify.relationships.contained_in, target: vm}]
        probe:
          type: App
          relationships: [{type: cloudify.relationships.connected_to, target: app, properties: {connection_type: all_to_one}}]
      groups: {unit: {members: [ip, vm]}}
      policies: {twice: {type: cloudify.policies.scaling, targets: [unit], properties: {default_instances: 2}}}
      """;

  private static final Value STATE =
      value(
          """
      db_1: {ip: d1, disks: [a, b], alias: {get_attribute: [SELF, ip]}, loop: {get_attribute: [SELF, loop]}}
      ip_1: {ip: i1}
      ip_2: {ip: i2, url: own}
      app_1: {ip: a1}
      """);

  private final List<String> reads = new ArrayList<>();

  private class World implements RuntimeFacts {
    @Override
    public Optional<Value> runtimeProperty(String instanceId, ValuePath path) {
      reads.add(instanceId + " " + path);
      return ValuePath.of(instanceId).find(STATE).flatMap(path::find);
    }

    @Override
    public Value secret(String name) {
      return Value.of(name.equals("db") ? "{\"login\": {\"user\": \"ann\"}}" : "swordfish");
    }

    @Override
    public Value capability(String deploymentId, String name) {
      return value("[" + deploymentId + ", " + name + "]");
    }

    @Override
    public List<String> deploymentsIn(String groupId) {
      return List.of("east", "west");
    }

    @Override
    public List<String> label(String key) {
      return key.equals("none") ? List.of() : List.of("first", "second");
    }

    @Override
    public Value system(String entity, String property) {
      return Value.of(entity + "/" + property);
    }

    @Override
    public Map<String, String> consumers() {
      return Map.of("shop", "The shop");
    }
  }

  @TempDir Path folder;

  private Value evaluate(String call, Scope scope, RuntimeFacts facts) {
    return new Evaluator(new Layout(TestBlueprints.topology(folder, BLUEPRINT)), facts)
        .evaluate(Expression.parse(value(call)), scope);
  }

  @Test
  void aDeploymentIsReadThoughItsIdIsSensitive() {
    Topology topology =
        TestBlueprints.topology(
            folder, BLUEPRINT + "outputs: {o: {value: {get_capability: [{get_secret: id}, vpn]}}}");
    RuntimeFacts facts =
        new World() {
          @Override
          public Value secret(String name) {
            return Sensitives.mark(Value.of("east"));
          }
        };

    assertThat(
            OutsideReads.deploymentsIn(topology.plan(), new Evaluator(new Layout(topology), facts)))
        .containsExactly("east");
  }

  @ParameterizedTest(name = "{1} on {0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      db_1    | get_attribute: [SELF, disks, 0]            | "a"
      db_1    | get_attribute: [SELF, disks, -1]           | "b"
      db_1    | get_attribute: [SELF, disks, 5]            | null
      ip_2    | get_attribute: [SELF, url]                 | "own"
      ip_2    | get_attribute: [SELF, node_instance_id]    | "ip_2"
      ip_2    | get_attribute: [SELF, node_instance_index] | 2
      ip_2    | get_attribute: [db, url]                   | "http://d1"
      ip_2    | get_attribute: [db, alias]                 | "d1"
      probe_1 | get_attribute: [app, ip]                   | "a1"
      app_2   | get_attribute: [ip, ip]                    | "i2"
      db_1    | get_attributes_list: [ip, url]             | ["http://i1", "own"]
      ip_1    | get_attributes_dict: [db, ip, [disks, 1]]  | {"db_1": {"ip": "d1", "disks.1": "b"}}
      db_1    | concat: {get_attributes_list: [ip, ip]}    | "i1i2"
      ip_1    | get_property: [SELF, url]                  | "http://i1"
      db_1    | get_input: [login, user]                   | "ann"
      db_1    | string_upper: {get_secret: word}           | "SWORDFISH"
      db_1    | get_capability: [east, vpn, 1]             | "vpn"
      db_1    | get_environment_capability: vpn            | ["first", "vpn"]
      db_1    | get_group_capability: [all, vpn, 0]        | ["east", "west"]
      db_1    | get_label: [zone, 1]                       | "second"
      db_1    | get_sys: [deployment, id]                  | "deployment/id"
      db_1    | get_consumers: names                       | ["The shop"]
      """)
  void evaluatesOnAnInstance(String instance, String call, String json) {
    assertThat(evaluate(call, Scope.node(instance), new World())).isEqualTo(ValueJson.parse(json));
  }

  @Test
  void aRelationshipSeesBothEndsAndTheirScalingGroups() {
    String calls =
        "[{get_attribute: [SOURCE, ip]}, {get_attribute: [TARGET, node_instance_id]}, {get_attribute: [ip, ip]}]";

    assertThat(evaluate(calls, Scope.relationship("db_1", "app_2"), new World()))
        .isEqualTo(value("[d1, app_2, i2]"));
  }

  @Test
  void asksOnlyForThePathsThatItNeeds() {
    evaluate(
        "[{get_attribute: [db, disks, 0]}, {get_attribute: [db, disks, -1]}]",
        Scope.deployment(),
        new World());

    assertThat(reads).containsExactly("db_1 disks[0]", "db_1 disks");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      get_attribute: [ip, ip]   | node 'ip' has 2 instances
      get_attribute: [idle, ip] | node 'idle' has no instances
      get_attribute: [SELF, ip] | SELF has a meaning only in
      get_attribute: [db, loop] | probably a cycle
      get_secret: [word, key]   | the secret 'word' is not JSON
      get_label: none           | has no label 'none'
      """)
  void saysWhichCallHasNoValueAndWhy(String call, String reason) {
    assertThatThrownBy(() -> evaluate(call, Scope.deployment(), new World()))
        .isInstanceOf(EvaluationException.class)
        .hasMessageStartingWith("cannot evaluate " + value(call).display())
        .hasMessageContaining(reason)
        .hasMessageNotContaining("swordfish");
  }

  @Test
  void whatTheEngineDoesNotOfferIsRefusedByName() {
    assertThatThrownBy(
            () -> evaluate("get_secret: word", Scope.deployment(), (id, path) -> Optional.empty()))
        .hasMessage("cannot evaluate {\"get_secret\":\"word\"}: secrets are not supported here");
  }
}
