package dev.orrery.app.plugins.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code cloudify.workflows} API. A script's own failed {@code assert} fails its execution. */
class PythonWorkflowTest extends WithPythonWorkflows {
  @Test
  void walksTheDeployment() throws Exception {
    succeeded(
        engine.run(
            """
            from cloudify.decorators import workflow
            from cloudify.state import workflow_ctx
            @workflow(resumable=True)
            def walk():
                assert workflow_ctx is ctx and ctx.workflow_id == "flow"
                assert parameters.size == parameters["size"] == 3 and "script_path" not in parameters
                assert sorted(node.id for node in ctx.nodes) == ["db", "vm", "web"]
                web, vm = ctx.get_node("web"), next(ctx.get_node("vm").instances)
                assert web.number_of_instances == 2 and web.host_node.properties["ip"] == "10.0.0.1"
                assert web.has_operation("create") and ctx.get_node("none") is None
                assert vm.get_contained_subgraph() == set(ctx.node_instances) - {db}
                first = next(web.instances)
                assert ctx.get_node_instance(first.id) == first and first.state == "uninitialized"
                assert [link.target_node_instance for link in first.relationships] == [vm, db]
                assert "db" in open(ctx.download_resource("blueprint.yaml")).read()
                db.logger.info("walked %s", ctx.deployment.id == ctx.blueprint.id)
            walk()
            """));
    assertThat(engine.log()).containsExactly(engine.instances("db").get(0).id() + ": walked True");
  }

  @Test
  void tasksGiveResultsAndThoseNotWaitedForStillRun() throws Exception {
    succeeded(
        engine.run(
            """
            assert op("a").get() == "a" == db.runtime_properties["last"]
            assert db.execute_operation("op").get() == "db.test.op"
            assert db.execute_operation("not.mapped").get() is None
            assert db.execute_operation("fixed", {"tag": "new"}, allow_kwargs_override=True).get() == "new"
            link = list(next(ctx.get_node("web").instances).relationships)[1]
            assert link.execute_source_operation("test.link").get() == "web.test.link"
            assert link.execute_target_operation("link").get() == "db.test.link"
            db.set_state("configured").get()
            assert db.get_state().get() == "configured"
            ctx.update_node_instance(db.id, runtime_properties={"only": 1})
            assert db._node_instance.runtime_properties == {"only": 1}
            db.send_event("from the instance")
            ctx.send_event("from the workflow")
            op("last")
            """));
    assertThat(engine.ran).startsWith("a").endsWith("last").hasSize(6);
    assertThat(engine.activities())
        .extracting(Activity::message)
        .containsOnlyOnce("from the instance", "from the workflow");
  }

  @Test
  void aGraphKeepsTheOrderOfSequencesSubgraphsAndDependencies() throws Exception {
    succeeded(
        engine.run(
            """
            from cloudify.workflows.tasks_graph import forkjoin
            graph = ctx.graph_mode()
            late, early = graph.subgraph("late"), graph.subgraph("early")
            late.subgraph("inner").add_task(op("5"))
            graph.add_dependency(late, early)
            four = op("4")
            early.sequence().add(
                op("1"), db.execute_operation("not.mapped"), forkjoin(op("2"), op("2")),
                forkjoin(op("3"), op("3")), ctx.send_event("halfway"), four)
            graph.execute()
            assert four.async_result.get() == "4" and not graph.tasks
            graph.add_task(op("6"))
            graph.execute()
            graph.add_task(op("never"))
            """));
    assertThat(engine.ran).containsExactly("1", "2", "2", "3", "3", "4", "5", "6");
    assertThat(engine.log())
        .containsExactly("halfway", "the graph has tasks, and was not executed");
  }

  @Test
  void aFailedTaskIsRetriedThenRaisesAndHoldsBackOnlyWhatWaitsForIt() throws Exception {
    engine.failing.addAll(List.of("caught", "bad"));
    ExecutionInfo execution =
        engine.run(
            """
            try:
                op("caught").get()
            except RuntimeError as error:
                print(error)
            graph = ctx.graph_mode()
            graph.sequence().add(op("bad"), op("never"))
            graph.add_task(op("beside"))
            graph.execute()
            """);

    assertThat(errorOf(execution)).matches("test.op on db_\\w+ failed: no bad");
    assertThat(execution.failures()).hasSize(1);
    assertThat(engine.ran).containsExactlyInAnyOrder("caught", "caught", "bad", "bad", "beside");
    assertThat(engine.log().get(0)).endsWith("failed: no caught");
    assertThat(engine.log().get(1)).startsWith("Traceback").contains("graph.execute()");
  }

  @Test
  void aFailureThatNobodyWaitedForFailsTheExecution() throws Exception {
    engine.failing.add("bad");
    assertThat(errorOf(engine.run("op('bad')"))).endsWith("no bad");
  }

  @Test
  void handlersIgnoreRetryAndPoll() throws Exception {
    engine.failing.addAll(List.of("ignored", "inner", "hopeless"));
    ExecutionInfo execution =
        engine.run(
            """
            from cloudify.workflows.tasks import HandlerResult
            graph = ctx.graph_mode()
            ignored, poll, hopeless = op("ignored"), op("poll"), op("hopeless")
            ignored.on_failure = lambda task: HandlerResult.ignore()
            poll.on_success = lambda task: (
                HandlerResult.retry(ignore_total_retries=True) if task.current_retries < 2
                else HandlerResult.cont())
            part = graph.subgraph("part")
            inner = op("inner")
            inner.total_retries = 0
            part.sequence().add(inner, op("skipped"))
            part.on_failure = lambda subgraph: HandlerResult.ignore()
            hopeless.on_failure = lambda task: HandlerResult.retry()
            graph.sequence().add(ignored, poll, part, hopeless, op("never"))
            graph.execute()
            """);
    assertThat(errorOf(execution)).endsWith("no hopeless");
    assertThat(engine.ran)
        .containsExactly("ignored", "poll", "poll", "poll", "inner", "hopeless", "hopeless");
  }

  @Test
  void modificationsAddAndRemoveInstances() throws Exception {
    succeeded(
        engine.run(
            """
            from cloudify.plugins import lifecycle
            graph = ctx.graph_mode()
            out = ctx.deployment.start_modification({"web": {"instances": parameters.size}})
            added = {it for it in out.added.node_instances if it.modification == "added"}
            related = set(out.added.node_instances) - added
            assert len(added) == 1 and sorted(it.node_id for it in related) == ["db", "vm"]
            lifecycle.install_node_instances(graph=graph, node_instances=added, related_nodes=related)
            out.finish()
            assert ctx.get_node("web").number_of_instances == 3

            ctx.deployment.start_modification({"web": {"instances": 4}}).rollback()
            lifecycle.install_node_instances(graph, ctx.node_instances)

            oldest = next(ctx.get_node("web").instances)
            down = ctx.deployment.start_modification(
                {"web": {"instances": 2, "removed_ids_include_hint": [oldest.id]}})
            assert list(down.removed.get_node("web").instances) == [oldest]
            lifecycle.uninstall_node_instances(graph, [oldest], ignore_failure=False)
            assert ctx.get_node_instance(oldest.id).state == "deleted"
            down.finish()
            """));
    assertThat(engine.ran).containsExactly("web.create", "web.create", "web.create", "web.delete");
    assertThat(engine.instances("web")).extracting(NodeInstanceInfo::index).containsExactly(2, 3);
    assertThat(engine.instances("web")).allMatch(each -> each.state() == InstanceState.STARTED);
  }

  @Test
  void aModificationForgetsNothingThatIsInstalled() throws Exception {
    String script =
        """
        from cloudify.plugins import lifecycle
        lifecycle.install_node_instances(ctx.graph_mode(), ctx.node_instances)
        ctx.deployment.start_modification({"web": {"instances": 1}}).finish()
        """;

    assertThat(errorOf(engine.run(script))).contains("would forget web_");
    assertThat(engine.instances("web")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}["k"]                                                      | KeyError: 'k'
          print "hello"                                                | is Python 2
          exit(3)                                                      | exit(3)
          os._exit(9)                                                  | ended early, with status 9
          ctx.remote_task(print)                                       | lacks 'remote_task'
          import cloudify.amqp_client                                  | No module named 'cloudify.amqp_client'
          from cloudify.plugins.lifecycle import heal_node_instances   | heal_node_instances
          from cloudify import ctx as other; other.instance            | only an operation's ctx has 'instance'
          db.execute_operation("twin")                                 | could be
          db.execute_operation("fixed", {"tag": 1})                    | Duplicate input 'tag'
          op({1})                                                      | kwargs must be JSON
          db.set_state("happy")                                        | 'happy' is no state (there are: uninitialized,
          ctx.graph_mode(); op("a").get()                              | call execute()
          ctx.deployment.start_modification({"wbe": {"instances": 1}}) | wbe
          ctx.deployment.start_modification({"web": {"instances": 5}}) | 4
          ctx.deployment.start_modification({"web": {"count": 1}})     | has no 'count'
          g, a = ctx.graph_mode(), op("a"); g.sequence().add(a, op("b"), a); g.execute() | has a cycle
          """)
  void aMistakeFailsTheExecutionByName(String script, String message) throws Exception {
    assertThat(errorOf(engine.run(script))).contains(message);
    assertThat(engine.ran).isEmpty();
  }
}
