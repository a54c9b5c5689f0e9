package dev.orrery.app.plugins.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.app.fixture.OrreryProcess;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Python workflows across crashes, resumes and cancels. */
class PythonRecoveryTest extends WithPythonWorkflows {
  @Test
  void afterACrashTheScriptGetsTheOldAnswersAndRepeatsNeitherTasksNorLines() throws Exception {
    engine.held.put("held", new CountDownLatch(1));
    engine.start(
        """
        from cloudify.plugins import lifecycle
        before = db.runtime_properties.get("last", "nothing")
        ctx.logger.info("logged")
        print("printed")
        op("after " + before).get()
        op("after " + db.runtime_properties["last"]).get()
        assert len(list(ctx.node_instances)) == 4
        change = ctx.deployment.start_modification({"web": {"instances": 3}})
        for instance in set(ctx.node_instances):
            instance.send_event("in the order of a set")
        lifecycle.install_node_instances(ctx.graph_mode(), change.added.node_instances)
        op("held").apply_async().get()
        change.finish()
        print("done")
        """);
    engine.crashIn("held");

    succeeded(engine.drive());
    assertThat(engine.ran)
        .containsExactly("after nothing", "after after nothing", "web.create", "held", "held");
    assertThat(engine.log()).containsExactlyInAnyOrder("logged", "printed", "done");
    assertThat(engine.instances("web")).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          op("other").get()   | then it asked for test.op on db_\\w+ with tag=#\\w+; now for test.op on db_\\w+ with tag=#
          op("bad"); op("b")  | then it asked for nothing more; now for test.op
          exit()              | then it asked for test.op .*; now it ends
          """)
  void aScriptThatAsksForSomethingElseTheSecondTimeFails(String secondTime, String difference)
      throws Exception {
    engine.failing.add("bad");
    errorOf(
        engine.run(
            """
            op("first").get()
            if os.path.exists(parameters.folder + "/again"):
                %s
            else:
                op("bad").get()
            """
                .formatted(secondTime)));
    Files.createFile(engine.folder().resolve("again"));

    assertThat(errorOf(engine.resume()))
        .contains("asked for something different the second time, at wait number 2")
        .containsPattern(difference);
    assertThat(engine.ran).containsExactly("bad");
  }

  @Test
  void aResumeRunsTheFailedTaskAgainAndTheScriptGoesOn() throws Exception {
    engine.failing.add("bad");
    errorOf(
        engine.run(
            """
            graph = ctx.graph_mode()
            graph.sequence().add(op("a"), op("bad"), op("b"))
            graph.execute()
            graph.add_task(op("c"))
            graph.execute()
            """));
    succeeded(engine.resume());
    assertThat(engine.ran).containsExactly("bad", "b", "c");
  }

  @Test
  void aResumeGoesBackToAFailureThatOtherTasksFollowed() throws Exception {
    engine.failing.addAll(List.of("bad", "worse"));
    errorOf(
        engine.run(
            """
            try:
                bad, worse = op("bad"), op("worse")
                op("kept").get()
                op("kept too").get()
                assert (bad.get(), worse.get()) == ("bad", "worse")
                op("rest").get()
            finally:
                op("tidy").get()
            """));
    succeeded(engine.resume());
    assertThat(engine.ran).containsSubsequence("bad", "worse", "rest", "tidy");
    assertThat(engine.ran)
        .containsOnlyOnce("bad", "worse", "rest")
        .doesNotContain("kept", "kept too");
  }

  @Test
  void aResumeCannotGoBackBehindARollback() throws Exception {
    engine.failing.add("web.create");
    errorOf(
        engine.run(
            """
            from cloudify.plugins import lifecycle
            change = ctx.deployment.start_modification({"web": {"instances": 3}})
            try:
                lifecycle.install_node_instances(ctx.graph_mode(), change.added.get_node("web").instances)
            except Exception:
                lifecycle.uninstall_node_instances(ctx.graph_mode(), change.added.get_node("web").instances)
                change.rollback()
                raise
            """));
    assertThat(errorOf(engine.resume())).contains("no web.create", "start the workflow again");
    assertThat(engine.instances("web"))
        .hasSize(2)
        .allMatch(each -> each.state() == InstanceState.UNINITIALIZED);
  }

  @Test
  void aCancelRaisesWhereTheScriptWaitsAndAResumeCarriesOn() throws Exception {
    CountDownLatch latch = new CountDownLatch(1);
    engine.held.put("held", latch);
    engine.start(
        """
        try:
            op("held").get()
        except api.ExecutionCancelled:
            ctx.logger.info("cancelled: %s", api.has_cancel_request())
        op("next").get()
        """);
    engine.awaitAttempt("held");
    engine.cancel(Cancellation.CANCEL);
    latch.countDown();

    assertThat(engine.drive().status()).isEqualTo(ExecutionStatus.CANCELLED);
    assertThat(engine.ran).containsExactly("held");
    assertThat(engine.log()).containsExactly("cancelled: True");
    succeeded(engine.resume());
    assertThat(engine.ran).containsExactly("next");
  }

  @Test
  void aScriptThatPollsSeesTheCancel() throws Exception {
    engine.start(
        """
        open(parameters.folder + "/polling", "w").close()
        while not api.has_cancel_request():
            time.sleep(0.01)
        ctx.logger.info("seen")
        raise api.ExecutionCancelled()
        """);
    engine.awaitFile("polling");
    engine.cancel(Cancellation.CANCEL);
    assertThat(engine.drive().status()).isEqualTo(ExecutionStatus.CANCELLED);
    assertThat(engine.log()).containsExactly("seen");
  }

  @ParameterizedTest
  @EnumSource(Cancellation.class)
  void aScriptThatNeverAsksIsEnded(Cancellation how) throws Exception {
    engine.start(
        """
        print(os.getpid(), end="", file=open(parameters.folder + "/pid", "w"), flush=True)
        open(parameters.folder + "/asleep", "w").close()
        time.sleep(600)
        """);
    engine.awaitFile("asleep");
    engine.cancel(how);

    assertThat(engine.drive().status()).isEqualTo(ExecutionStatus.CANCELLED);
    OrreryProcess.awaitGone(Files.readString(engine.folder().resolve("pid")));
  }

  @Test
  void sensitiveValuesAreOrdinaryTextsAcrossACrashAndAreNeverShown() throws Exception {
    engine.held.put("held", new CountDownLatch(1));
    engine.start(
        """
        ctx.update_node_instance(db.id, runtime_properties={"login": {"password": "hush-hush"}})
        password = db.runtime_properties["login"]["password"]
        assert op("mysql -p" + password).get() == "mysql -phush-hush" == db.runtime_properties["last"]
        op("held").get()
        print(parameters.api_token, {"said": password})
        db.send_event("sent " + password).get()
        raise ValueError(parameters.api_token.upper().lower())
        """);
    engine.crashIn("held");

    assertThat(errorOf(engine.drive())).isEqualTo("ValueError: ********");
    assertThat(engine.ran).containsExactly("mysql -phush-hush", "held", "held");
    assertThat(engine.log()).contains("******** {'said': '********'}");
    assertThat(engine.activities().toString() + engine.instances("db"))
        .contains("sent ********")
        .doesNotContain("hush", "a-default");
  }
}
