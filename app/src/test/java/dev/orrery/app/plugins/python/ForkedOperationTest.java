package dev.orrery.app.plugins.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plugin's operations are forked, and are still processes of their own. */
class ForkedOperationTest {
  private static final String PRELUDE =
      """
      import os, signal, subprocess, sys, time
      def note(*words):
          with open(%s, 'a') as trace:
              print(*words, file=trace)
      """;

  @TempDir Path folder;
  private CliFixture cli;

  @BeforeEach
  void setUp() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli = new CliFixture(folder);
    cli.configure("");
  }

  /** Runs {@code first}, {@code second} and {@code third}, each with a time-out. */
  private Path blueprint(String code, int timeout) throws IOException {
    cli.write("site/plugins/own/tasks.py", PRELUDE.formatted("'" + folder + "/trace'") + code);
    return cli.write(
        "site/blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml]
        plugins: {own: {executor: central_deployment_agent, source: own}}
        node_templates:
          app:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                create: own.tasks.first
                configure: own.tasks.second
                start: {implementation: own.tasks.third, timeout: %d}
        """
            .formatted(timeout));
  }

  @Test
  void operationsShareAParentAndNothingElse() throws Exception {
    String code =
        """
        import atexit, random, threading
        from cloudify.state import ctx_parameters
        kept = []
        def first(ctx):
            assert not ctx_parameters and not hasattr(ctx, 'secret')
            ctx.secret = ctx_parameters['secret'] = 'of this one'
            assert not kept and 'SET' not in os.environ and os.getcwd() != '/'
            assert os.getpgrp() == os.getpid()
            os.environ['SET'] = '1'
            os.chdir('/')
            name = subprocess.check_output(['ctx', 'operation', 'name'], text=True)
            print('out', name), print('err', name, file=sys.stderr)
            note(os.getppid(), random.random())
            kept.append(open('%s/ends', 'a'))
            kept[0].write('open ')
            atexit.register(kept[0].write, 'atexit\\n')
            threading.Timer(0.01, kept[0].write, ['thread ']).start()
        second = first
        def third(ctx):
            first(ctx)
            sys.exit(7)
        """;

    CommandResult install =
        cli.run("install", blueprint(code.formatted(folder), 60), "--task-retries", 0);

    assertThat(install.exited(1).err()).contains("the plugin's process exited with status 7");
    assertThat(cli.trace()).hasSize(3).doesNotHaveDuplicates();
    assertThat(cli.trace().stream().map(line -> line.split(" ", -1)[0]).distinct()).hasSize(1);
    assertThat(folder.resolve("ends")).hasContent("open thread atexit\n".repeat(3));
    assertThat(cli.run("events", "list", "-d", "site").out())
        .contains("out cloudify.interfaces.lifecycle.start")
        .contains("err cloudify.interfaces.lifecycle.start");
  }

  private static final String HANGS =
      """
      first = second = lambda: None
      def third(ctx):
          ctx.instance.runtime_properties['made'] = 'before the end'
          child = subprocess.Popen(['sleep', '100'])
          note(os.getpid(), child.pid, os.getppid())
          %s
          time.sleep(100)
      """;

  @Test
  void aTimeOutEndsTheProcessGroupAndKeepsWhatWasWritten() throws Exception {
    cli.run("install", blueprint(HANGS.formatted(""), 1), "--task-retries", 0).exited(1);

    assertThat(cli.propertiesOf("site", "app").get("made").asText()).isEqualTo("before the end");
    awaitNotedProcesses();
  }

  @Test
  void anOperationFailsAndEndsIfItsParentDies() throws Exception {
    Path blueprint = blueprint(HANGS.formatted("os.kill(os.getppid(), signal.SIGKILL)"), 60);

    CommandResult install =
        cli.run("install", blueprint, "--task-retries", 1, "--task-retry-interval", 0);

    assertThat(install.exited(1).err()).contains("forks the plugin's operations exited with");
    assertThat(cli.trace()).as("the retry has a new parent").hasSize(2);
    awaitNotedProcesses();
  }

  @Test
  void anOperationThatIsKilledFailsAlone() throws Exception {
    String code =
        """
        first = second = lambda: None
        def third(ctx):
            note(os.getppid())
            os.kill(os.getpid(), signal.SIGKILL)
        """;

    CommandResult install =
        cli.run("install", blueprint(code, 60), "--task-retries", 1, "--task-retry-interval", 0);

    assertThat(install.exited(1).err()).contains("the plugin's process exited with status 137");
    assertThat(cli.trace()).hasSize(2).containsOnly(cli.trace().get(0));
    awaitNotedProcesses();
  }

  @Test
  void aCancelThatKillsEndsTheProcessGroup() throws Exception {
    try (OrreryProcess engine = cli.start("install", blueprint(HANGS.formatted(""), 60))) {
      engine.runUntil(() -> !cli.trace().isEmpty());
      String execution = cli.query("executions", "list", "-d", "site").get(0).get("id").asText();
      cli.run("executions", "cancel", execution, "--kill").succeeded();
      assertThat(engine.outcome().status()).isNotZero();
    }

    assertThat(cli.propertiesOf("site", "app").get("made").asText()).isEqualTo("before the end");
    awaitNotedProcesses();
  }

  @Test
  void aParentOutlivesItsTimeOnlyUntilItsOperationsHaveEnded() throws Exception {
    cli.configure("orrery.python.keep-imports = 0s");
    String code =
        """
        def first(ctx):
            ctx.instance.runtime_properties['parent'] = os.getppid()
        second = first
        def third(ctx):
            earlier = ctx.instance.runtime_properties['parent']
            while not subprocess.call(['sh', '-c', f'kill -0 {earlier} 2>/dev/null']):
                time.sleep(0.01)
            note(earlier, os.getppid())
        """;

    cli.run("install", blueprint(code, 60), "--task-retries", 0).succeeded();

    awaitNotedProcesses();
  }

  @Test
  void whatAnImportTakesFromCtxIsTheOperationsOwn() throws Exception {
    String code =
        """
        from cloudify import ctx
        NAME = ctx.operation.name.rpartition('.')[2]
        first = second = third = lambda: note(NAME)
        """;

    cli.run("install", blueprint(code, 60), "--task-retries", 0).succeeded();

    assertThat(cli.trace()).containsExactly("create", "configure", "start");
  }

  @Test
  void allEndWhenTheEngineIsKilled() throws Exception {
    try (OrreryProcess engine = cli.start("install", blueprint(HANGS.formatted(""), 60))) {
      engine.runUntil(() -> !cli.trace().isEmpty());
      engine.signal("KILL");
    }

    awaitNotedProcesses();
    OrreryProcess.await(
        () -> folder.toFile().list((parent, name) -> name.startsWith("orrery-")).length == 0);
  }

  private void awaitNotedProcesses() throws Exception {
    assertThat(cli.trace()).isNotEmpty();
    for (String id : String.join(" ", cli.trace()).split(" ", -1)) {
      OrreryProcess.awaitGone(id);
    }
  }
}
