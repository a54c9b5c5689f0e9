package dev.orrery.plugins.script;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static dev.orrery.plugins.script.TestInvocation.shell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.spi.plugin.Outcome;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Scripts and tests wait for each other on FIFOs, whose end of file shows that all writers died.
 */
class ProcessLifeTest extends WithPlugin {
  private static final String DEAF_FAMILY = "trap '' TERM INT; sleep 600 & echo $$ $!; wait";

  private Path fifo(String name) throws Exception {
    sh("mkfifo '" + work.resolve(name) + "'");
    return work.resolve(name);
  }

  private static Stream<ProcessHandle> processes(String pids) {
    return Stream.of(pids.split(" ", -1))
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream());
  }

  /** A dead process that nothing has reaped yet has no command. */
  private static void assertGone(String pids) {
    assertThat(processes(pids).flatMap(process -> process.info().command().stream())).isEmpty();
  }

  private void interruptOnceStarted(TestInvocation run) throws Exception {
    FutureTask<Outcome> attempt = new FutureTask<>(() -> plugin.run(run));
    Thread thread = new Thread(attempt);
    thread.start();
    run.awaitFirstLine();
    thread.interrupt();
    assertThatThrownBy(attempt::get).hasCauseInstanceOf(InterruptedException.class);
  }

  @Test
  void givesEachScriptAGroupOfItsOwn() throws Exception {
    var run = shell("kill -s 0 -- -$$ && echo leader; kill 0");
    assertThat(plugin.run(run)).isEqualTo(Outcome.failed("the script exited with status 143"));
    assertThat(run.out()).containsExactly("leader");
    assertThat(outputOf(shell("echo next"))).containsExactly("next");
  }

  @Test
  void keepsInputsOffCommandLinesAndTheDisk() throws Exception {
    var run = shell("echo $$ $PPID; sleep 600").input("password", "hunter2");
    new Thread(new FutureTask<>(() -> plugin.run(run))).start();
    assertThat(processes(run.awaitFirstLine()).map(process -> process.info().toString()))
        .hasSize(2)
        .noneMatch(description -> description.contains("hunter2"));
    assertThat(sh("find '" + temporary + "' -type f -exec cat {} +"))
        .contains("sleep 600")
        .doesNotContain("hunter2");
  }

  @Test
  void letsAnInterruptedScriptCleanUp() throws Exception {
    var run =
        shell(
            """
            trap 'ctx instance runtime-properties clean @true; echo bye; exit' TERM
            sh -c 'echo $PPID $$; exec sleep 600' &
            wait
            """);
    interruptOnceStarted(run);
    assertGone(run.out().get(0));
    assertThat(run.out()).endsWith("bye");
    assertThat(run.instance.runtime).isEqualTo(dict("{'clean': true}"));
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void killsAScriptThatIgnoresTheRequest() throws Exception {
    var run = shell(DEAF_FAMILY);
    interruptOnceStarted(run);
    assertGone(run.out().get(0));
  }

  @Test
  void killsRunningScriptsWhenItCloses() throws Exception {
    var run = shell("ctx download-resource op.sh >/dev/null; " + DEAF_FAMILY);
    FutureTask<Outcome> attempt = new FutureTask<>(() -> plugin.run(run));
    new Thread(attempt).start();
    String pids = run.awaitFirstLine();
    plugin.close();
    assertGone(pids);
    assertThat(attempt.get()).isInstanceOf(Outcome.Failed.class);
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void leavesAServerRunningWithItsOutputAndDownloads() throws Exception {
    Path go = fifo("go");
    Path report = fifo("report");
    var start =
        shell(
                """
                page=$(ctx download-resource page)
                (read -r _ < "$work/go"
                 seq 100000 && seq 100000 >&2 && ! ctx type && cat "$page" > "$work/report") &
                printf started
                """)
            .file("page", "alive");
    assertThat(outputOf(start)).containsExactly("started");
    var next = shell("echo > \"$work/go\"; cat \"$work/report\"");
    assertThat(outputOf(next)).containsExactly("alive");
    assertThat(next.err()).isEmpty();

    outputOf(shell("(read -r _ < \"$work/go\"; seq 100000 && echo on > \"$work/report\") &"));
    plugin.close();
    Files.writeString(go, "\n");
    assertThat(sh("cat '" + report + "'")).isEqualTo("on");
  }

  @Test
  void failsCallsThatRaceWithTheEndOfTheAttempt() throws Exception {
    Path callers = fifo("callers");
    FutureTask<String> endOfFile = new FutureTask<>(() -> sh("cat '" + callers + "'"));
    new Thread(endOfFile).start();
    outputOf(
        shell(
            """
            exec >"$work/callers" 2>/dev/null
            for n in $(seq 20); do (while ctx type >/dev/null; do :; done; echo failed) & done
            """));
    assertThat(endOfFile.get().lines()).hasSize(20);
  }

  @ParameterizedTest
  @CsvSource({"KILL,,", "KILL,-,", "INT,-,", "KILL,-,bash", "KILL,-,setsid"})
  void endsAScriptWithItsJvm(String signal, String group, String missing) throws Exception {
    assumeTrue(
        sh("env --default-signal setsid bash -c 'echo ok'").equals("ok"),
        "needs GNU env, setsid and bash");
    Path life = fifo("life");
    ProcessBuilder builder = jvm("exec >\"$work/life\"; " + DEAF_FAMILY);
    // A build that runs in the background ignores SIGINT, and would pass that on.
    builder.command().addAll(0, List.of("setsid", sh("command -v env"), "--default-signal"));
    if (missing != null) {
      builder.environment().put("PATH", pathWithout(missing));
    }
    Process jvm = builder.start();
    try (BufferedReader script = Files.newBufferedReader(life)) {
      String pids = script.readLine();
      ProcessHandle launcher = processes(pids).findFirst().orElseThrow().parent().orElseThrow();
      sh("kill -s " + signal + " -- " + (group == null ? "" : group) + jvm.pid());

      assertThat(script.readLine()).isNull();
      launcher.onExit().get();
      assertThat(temporary).isEmptyDirectory();
    } finally {
      jvm.destroyForcibly();
    }
  }

  @Test
  void passesTextIntactUnderTheCLocale() throws Exception {
    ProcessBuilder builder =
        jvm(
            """
            ctx instance runtime-properties w "$word"
            ctx instance runtime-properties w >"$work/w"
            """);
    builder.environment().put("LC_ALL", "C");
    assertThat(builder.start().waitFor()).isZero();
    assertThat(work.resolve("w")).usingCharset(UTF_8).hasContent(OneScript.WORD);
  }

  @Test
  void inheritsAllButOrrerysOwnCredentials() throws Exception {
    ProcessBuilder builder =
        jvm(
            "sleep 0.3; env | grep -E 'hush-|^(SHELLOPTS|JAVA_OPTS|USER|MIRROR|DB_|ORRERY|TMOUT)' >\"$work/env\"");
    Stream.of(
            "ORRERY_ADMIN_PASSWORD=hush-1",
            "ORRERY_PASSWORD=hush-2",
            "ORRERY_TOKEN=hush-3",
            "ORRERY_JDBC_PASSWORD=hush-4",
            "ORRERY_JDBC_URL=jdbc:postgresql://db/o?password=hush-5",
            "ORRERY_SERVER=https://me:hush-6@server",
            "ORRERY_KEY_FILE=/etc/hush-7",
            "CONFIG_FORCE_orrery_cluster_tls_key=hush-8",
            "JAVA_OPTS=-Djavax.net.ssl.keyStorePassword='hush-9 hush-10' -Xmx1g -Du=ftp://a:hush-11@b",
            "PHRASE=hush-12",
            "MIRROR_LOGIN=hush-13",
            "USER=vagrant",
            "MIRROR_HOST=mirror.example.org",
            "DB_PASSWORD=theirs",
            "ORRERY_DATA=/data",
            "TMOUT=0.1",
            "SHELLOPTS=errexit:noclobber:nounset",
            """
            SETTINGS=orrery.ssh.hosts = [{match = a, passphrase = ${?PHRASE}, password = ${USER}}], \
            orrery.python.pip-arguments = ["-ihttps://me:"${MIRROR_LOGIN}"@"${MIRROR_HOST}]""")
        .map(variable -> variable.split("=", 2))
        .forEach(variable -> builder.environment().put(variable[0], variable[1]));

    assertThat(builder.start().waitFor()).isZero();

    assertThat(work.resolve("env"))
        .content()
        .doesNotContain("hush-", "SHELLOPTS")
        .contains("JAVA_OPTS=-Xmx1g", "USER=vagrant", "MIRROR_HOST=mirror")
        .contains("DB_PASSWORD=theirs", "ORRERY_DATA=/data", "TMOUT=0.1");
  }

  @Test
  void closesWithoutAPauseWhenNoScriptRuns() throws Exception {
    Path bin = Files.createDirectory(work.resolve("bin"));
    Path pauses = Files.createFile(work.resolve("pauses"));
    Path sleep =
        Files.writeString(
            bin.resolve("sleep"), "#!/bin/sh\necho \"$1\" >>'%s'\n".formatted(pauses));
    Files.setPosixFilePermissions(sleep, PosixFilePermissions.fromString("rwx------"));
    ProcessBuilder builder = jvm("true");
    builder.environment().put("PATH", bin + ":" + System.getenv("PATH"));

    assertThat(builder.start().waitFor()).isZero();

    assertThat(pauses).isEmptyFile();
  }

  private ProcessBuilder jvm(String script) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(OneScript.class.getName(), temporary + "", work + "", script));
    return new ProcessBuilder(command);
  }

  /** As on macOS, which has no setsid, or on Alpine, which has no bash. */
  private String pathWithout(String missing) throws Exception {
    Path bin = Files.createDirectory(work.resolve("bin"));
    for (String tool : List.of("bash", "setsid", "mkfifo", "cat", "mv", "rm", "sleep")) {
      if (!tool.equals(missing)) {
        Files.copy(Path.of(sh("command -v " + tool)), bin.resolve(tool));
      }
    }
    return bin.toString();
  }

  @Test
  void keepsTheWritesOfAnInterruptedPythonScript() throws Exception {
    assumePython();
    var run =
        TestInvocation.python(
            """
            import time
            ctx.instance.runtime_properties.setdefault("vm", {})["id"] = 7
            print("made")
            time.sleep(600)
            """);

    interruptOnceStarted(run);

    assertThat(run.instance.runtime).isEqualTo(dict("{'vm': {'id': 7}}"));
  }
}
