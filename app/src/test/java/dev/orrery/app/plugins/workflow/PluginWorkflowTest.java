package dev.orrery.app.plugins.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.RequiredTools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A plugin's workflows, which use what those of Cloudify's official plugins use. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PluginWorkflowTest {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      plugins:
        own: {executor: central_deployment_agent, source: own}
      node_templates:
        vm:
          type: cloudify.nodes.Compute
          properties: {ip: 127.0.0.7, agent_config: {install_method: none}}
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {start: own.tasks.note, stop: own.tasks.note}
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: own.tasks.note, delete: own.tasks.note}
          relationships:
            - {type: cloudify.relationships.contained_in, target: vm}
            - type: cloudify.relationships.connected_to
              target: db
              target_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: own.tasks.note}
      groups: {tier: {members: [web]}}
      policies:
        scaling: {type: cloudify.policies.scaling, targets: [tier], properties: {default_instances: 1}}
      workflows:
        describe: own.tasks.describe
        grow: own.tasks.grow
        built_in: own.tasks.built_in
        batch: own.tasks.batch
      """;
  private static final String PLUGIN =
      """
      import os
      import cloudify
      from cloudify import context, manager, utils
      from cloudify.decorators import workflow
      from cloudify.exceptions import NonRecoverableError
      from cloudify.plugins import lifecycle, workflows
      from cloudify.workflows import tasks
      from cloudify.workflows.tasks_graph import make_or_get_graph

      def record(ctx, word):
          with open(os.path.join("%s", ctx.deployment.id + ".ran"), "a") as ran:
              print(word, file=ran)

      def note(ctx, **inputs):
          name = ctx.operation.name.rpartition(".")[2]
          record(ctx, name)
          if name == "establish" and ctx.source.instance.runtime_properties.get("broken"):
              raise NonRecoverableError("it is broken")

      @make_or_get_graph
      def graph_of(ctx, *steps):
          graph = ctx.graph_mode()
          graph.sequence().add(*steps)
          return graph

      @workflow
      def describe(ctx):
          client = manager.get_rest_client()
          web, = ctx.get_node("web").instances
          db, = ctx.get_node("db").instances
          assert ctx.type == context.DEPLOYMENT and utils.get_tenant_name() == ctx.tenant_name
          assert len(ctx.get_managers()) == 1
          cloudify.ctx.logger.info("a helper logs in %%s", cloudify.ctx.deployment.id)
          assert manager.get_node_instance_ip(web.id) == "127.0.0.7"
          groups = client.deployments.get(ctx.deployment.id, _include=["groups"])["groups"]
          assert groups["tier"]["members"] == ["web"]
          stored = manager.get_node_instance(web.id)
          stored["colour"] = "red"
          manager.update_node_instance(stored)
          assert web._node_instance.runtime_properties == {"colour": "red"}
          client.deployments.update_labels(ctx.deployment.id, [{"seen": "yes"}])
          assert "seen" in [it["key"] for it in client.deployments.get(ctx.deployment.id)["labels"]]

          graph = ctx.graph_mode()
          create = web.execute_operation("create")
          link = list(web.relationships)[1].execute_target_operation("establish")
          assert graph_of(ctx, create, link, name="both") is graph
          assert create.cloudify_context["operation"]["name"] == "cloudify.interfaces.lifecycle.create"
          assert [it.cloudify_context["node_id"] for it in graph.tasks_iter()] == [web.id, db.id]
          assert graph._dependents[create] == {link}
          graph.execute()
          client.executions.start(ctx.deployment.id, "stop", force=True)

      @workflow
      def grow(ctx):
          client, graph = manager.get_rest_client(), ctx.graph_mode()
          change = ctx.deployment.start_modification({"tier": {"instances": 2}})
          new, = (it for it in change.added.node_instances if it.modification == "added")
          client.node_instances.update(new.id, runtime_properties={"broken": True}, version=new.version + 1)
          lifecycle.install_node_instance_subgraph(new, graph, ignore_failure=False)
          try:
              graph.execute()
          except RuntimeError:
              assert ctx.wait_after_fail > 0 and not graph._finished_tasks
              assert tasks.TASK_SENT not in [it.get_state() for it in graph.tasks]
              lifecycle.uninstall_node_instance_subgraph(new, graph, ignore_failure=True)
              graph.execute()
              change.rollback()
              raise

      @workflow
      def built_in(ctx):
          web, = ctx.get_node("web").instances
          record(ctx, "restart:")
          workflows.restart(ctx, {}, {}, True, [], ["db"], [])
          record(ctx, "execute_operation:")
          workflows.execute_operation(ctx, operation="cloudify.interfaces.lifecycle.stop")
          record(ctx, "heal:")
          workflows.auto_heal_reinstall_node_subgraph(ctx, web.id, force_reinstall=True)
          record(ctx, "rollback:")
          web.set_state("creating").get()
          lifecycle.rollback_node_instances(ctx.graph_mode(), [web])
          record(ctx, "uninstall:")
          workflows.uninstall(ctx)

      @workflow
      def batch(ctx):
          manager.get_rest_client().deployment_groups.put("all")
      """;

  private Path folder;
  private CliFixture cli;
  private Path blueprint;

  @BeforeAll
  void write(@TempDir Path home) throws Exception {
    folder = home;
    cli = new CliFixture(folder);
    cli.configure("");
    cli.write("site/plugins/own/tasks.py", PLUGIN.formatted(folder));
    blueprint = cli.write("site/blueprint.yaml", BLUEPRINT);
  }

  /** Runs the workflow on an installed deployment of the same name. */
  private CommandResult run(String workflow) throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli.run("install", blueprint, "-d", workflow).succeeded();
    Files.delete(folder.resolve(workflow + ".ran"));
    return cli.run("executions", "start", workflow, "-d", workflow);
  }

  private List<String> ran(String deployment) throws Exception {
    return Files.readAllLines(folder.resolve(deployment + ".ran"));
  }

  @Test
  void oneReadsAndChangesItsDeploymentAndQueuesAnotherExecution() throws Exception {
    assertThat(run("describe").succeeded().err()).contains("a helper logs in describe");
    assertThat(ran("describe")).containsExactly("create", "establish", "stop");
  }

  @Test
  void oneUndoesAScaleWithLifecycleSubgraphs() throws Exception {
    assertThat(run("grow").err()).contains("establish", "it is broken");
    assertThat(ran("grow")).containsExactly("create", "establish", "delete");
    assertThat(cli.run("node-instances", "list", "-d", "grow").out()).containsOnlyOnce("web_");
  }

  @Test
  void oneCallsBuiltInWorkflows() throws Exception {
    run("built_in").succeeded();
    assertThat(String.join(" ", ran("built_in")))
        .isEqualTo(
            "restart: stop start execute_operation: stop heal: delete create establish"
                + " rollback: delete uninstall: stop");
  }

  @Test
  void deploymentGroupsAreRefusedByName() throws Exception {
    assertThat(run("batch").err()).contains("lacks 'deployment_groups'");
  }
}
