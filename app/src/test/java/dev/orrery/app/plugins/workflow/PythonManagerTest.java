package dev.orrery.app.plugins.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import java.nio.file.Files;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a Python workflow has the engine do: REST calls, built-in workflows and lifecycles. */
class PythonManagerTest extends WithPythonWorkflows {
  @Test
  void aReplayGetsTheClientsOldAnswersAndRepeatsNoChange() throws Exception {
    engine.held.put("held", new CountDownLatch(1));
    engine.start(
        """
        from cloudify.manager import get_rest_client
        from cloudify_rest_client.exceptions import CloudifyClientError
        client = get_rest_client()
        def status(call, *args, **kwargs):
            try:
                call(*args, **kwargs)
            except CloudifyClientError as error:
                return error.status_code
        assert status(client.secrets.get, "door") == 404
        client.secrets.create("door", "open-sesame")
        assert status(client.secrets.create, "door", "other") == 409
        secret = client.secrets.get("door").value
        op("started, and not awaited")
        was, again = (client.node_instances.get(db.id) for _ in range(2))
        assert was == again and was.runtime_properties["last"].startswith("started")
        now = client.node_instances.update(
            db.id, state="stopped", runtime_properties={"word": secret}, version=was.version + 1)
        assert (now.state, now.runtime_properties) == ("stopped", {"word": "open-sesame"})
        assert db.version == now.version > was.version
        assert status(client.node_instances.update, db.id, "started", version=was.version) == 409
        assert status(client.node_instances.update, db.id, "asleep") == 400
        client.secrets.delete("door")
        op("held").get()
        print("it was", secret)
        """);
    engine.crashIn("held");

    succeeded(engine.drive());
    assertThat(engine.ran).containsExactly("started, and not awaited", "held", "held");
    assertThat(engine.instances("db").get(0).state()).isEqualTo(InstanceState.STOPPED);
    assertThat(engine.log())
        .singleElement()
        .asString()
        .startsWith("it was")
        .doesNotContain("sesame");
    assertThat(engine.storedText()).isNotEmpty().doesNotContain("open-sesame");
  }

  @Test
  void builtInWorkflowsRunAsPartsOfAScriptAcrossAResumeAndACrash() throws Exception {
    engine.failing.add("db.test.op");
    engine.held.put("web.delete", new CountDownLatch(1));
    String script =
        """
        from cloudify.plugins import workflows
        workflows.install(ctx, passed_on="by the script")
        try:
            workflows.scale_entity(ctx, "web", 3, False)
        except RuntimeError as refusal:
            op("refused").get()
        workflows.execute_operation(ctx, "test.op", {}, None, False, [], ["db"], [])
        workflows.scale_entity(ctx, "web", -1, False)
        op("%d left" % len(list(ctx.get_node("web").instances))).get()
        """;
    assertThat(errorOf(engine.run(script))).contains("no db.test.op");
    assertThat(engine.ran).startsWith("web.create", "web.create", "refused", "db.test.op");

    engine.startResume();
    engine.crashIn("web.delete");

    succeeded(engine.drive());
    assertThat(engine.ran).containsExactly("db.test.op", "web.delete", "web.delete", "1 left");
  }

  @Test
  void lifecycleSubgraphsRunInTheScriptsOrderAndRetryByReinstalling() throws Exception {
    engine.failing.add("web.create");
    String script =
        """
        from cloudify.plugins import lifecycle
        graph = ctx.graph_mode()
        first, second = (
            lifecycle.install_node_instance_subgraph(web, graph) for web in ctx.get_node("web").instances)
        first.total_retries = 1
        graph.sequence().add(first, op("between"), second)
        graph.execute()
        """;
    assertThat(errorOf(engine.run(script))).contains("create on web_", "no web.create");
    assertThat(engine.ran)
        .containsExactly("web.create", "web.create", "web.delete", "web.create", "web.create");

    succeeded(engine.resume());
    assertThat(engine.ran).containsExactly("web.delete", "web.create", "between", "web.create");
    assertThat(engine.instances("web"))
        .extracting(NodeInstanceInfo::state)
        .containsOnly(InstanceState.STARTED);
  }

  @Test
  void aReplayCallsNoLocalTaskThatHasEnded() throws Exception {
    engine.held.put("held", new CountDownLatch(1));
    engine.start(
        """
        from cloudify.exceptions import NonRecoverableError
        def note(word, result=None, fails=False):
            def task():
                with open(os.path.join(parameters.folder, "calls"), "a") as calls:
                    print(word, file=calls)
                if fails:
                    raise NonRecoverableError("no " + word)
                return result
            return ctx.local_task(task)
        drawn = note("draw", os.urandom(8).hex()).get()
        note("unread", object())
        pair = note("pair", (1, 2))
        ctx.local_task(lambda: op("inner"))
        try:
            note("fail", fails=True).get()
        except NonRecoverableError as failure:
            assert "no fail" in str(failure)
        op(drawn).get()
        op("held").get()
        assert pair.get() == pair.get() == (1, 2)
        """);
    engine.crashIn("held");

    succeeded(engine.drive());
    assertThat(engine.ran).hasSize(4).containsOnlyOnce("inner");
    // A result that is no JSON can be had only by another call.
    assertThat(Files.readAllLines(engine.folder().resolve("calls")))
        .containsExactly("draw", "unread", "pair", "fail", "pair");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pass", "op('clean').get()"})
  void eachResumeCallsTheLocalTaskThatFailedAndNoOther(String cleanUp) throws Exception {
    String script =
        """
        calls = os.path.join(parameters.folder, "calls")
        def note(word):
            with open(calls, "a") as file:
                print(word, file=file)
            assert word == "first" or open(calls).read().count(word) == 3, "too early"
        ctx.local_task(note, kwargs={"word": "first"}).get()
        try:
            ctx.local_task(note, kwargs={"word": "second"}, total_retries=0).get()
        finally:
            %s
        """;
    assertThat(errorOf(engine.run(script.formatted(cleanUp)))).contains("note failed: too early");
    assertThat(errorOf(engine.resume())).contains("note failed: too early");

    succeeded(engine.resume());
    assertThat(Files.readAllLines(engine.folder().resolve("calls")))
        .containsExactly("first", "second", "second", "second");
  }

  @ParameterizedTest
  @CsvSource({"delete, pass", "delete, op('clean').get()", "get, op('clean').get()"})
  void aResumeSendsTheRequestThatWasRefusedAgain(String call, String cleanUp) throws Exception {
    String script =
        """
        from cloudify.manager import get_rest_client
        secrets = get_rest_client().secrets
        secrets.create("early-" + ctx.deployment.id, "made once")
        op("before").get()
        try:
            secrets.%s("late-" + ctx.deployment.id)
        finally:
            %s
        op("after").get()
        """;
    assertThat(errorOf(engine.run(script.formatted(call, cleanUp)))).contains("404", "late-");
    assertThat(errorOf(engine.resume())).contains("404", "late-");
    engine.createSecret("late-" + engine.deploymentId());

    succeeded(engine.resume());
    assertThat(engine.ran).doesNotContain("before").endsWith("after");
  }
}
