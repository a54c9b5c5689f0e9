package dev.orrery.plugins.script;

import static dev.orrery.plugins.script.TestInvocation.script;
import static dev.orrery.plugins.script.TestInvocation.shell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.typesafe.config.ConfigFactory;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.PluginProvider;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellScriptTest extends WithPlugin {
  @Test
  void isFoundAsAServiceAndKnowsOneTask() {
    assertThat(ServiceLoader.load(PluginProvider.class))
        .flatExtracting(found -> found.plugins(ConfigFactory.empty()))
        .extracting(Plugin::name)
        .contains("script");
    assertThat(plugin.refusal("script_runner.tasks.run")).isEmpty();
    assertThat(plugin.refusal("other.task").orElseThrow()).contains("'other.task'");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void failsWithTheExitStatusAndKeepsTheOutput() throws Exception {
    var run = shell("echo one; echo two >&2; echo three >/dev/stderr; printf four; exit 3");
    assertThat(plugin.run(run)).isEqualTo(Outcome.failed("the script exited with status 3"));
    assertThat(run.out()).containsExactly("one", "four");
    assertThat(run.err()).containsExactly("two", "three");
  }

  @Test
  void getsItsInputsAsVariables() throws Exception {
    var run =
        shell("printf '%s\\n' \"$t\" \"$n $r $b $none\" \"$l\" \"${script_path-unset}\"")
            .input("t", "it's \"é\" $HOME `x` \\n\nnext")
            .withInputs("{'n': 3, 'r': 1e-5, 'b': true, 'none': null, 'l': [1, {'a': null}]}");
    assertThat(outputOf(run))
        .containsExactly(
            "it's \"é\" $HOME `x` \\n", "next", "3 1e-05 true None", "[1, {\"a\": null}]", "unset");
  }

  @Test
  void inheritsNothingFromTheScriptBefore() throws Exception {
    outputOf(shell("true").withInputs("{'secret': 'x', 'process': {'cwd': '/'}}"));
    assertThat(outputOf(shell("echo ${secret-unset}; pwd -P; cat")))
        .containsExactly("unset", sh("pwd -P"));
  }

  @Test
  void warnsOfWhatItCannotUse() throws Exception {
    var run = shell("true").withInputs("{'a-b': 1, 'process': {'cdw': '/'}}");
    outputOf(run);
    assertThat(String.join("\n", run.err())).contains("'a-b'", "'cdw'");
  }

  @Test
  void followsTheProcessOptions() throws Exception {
    var run =
        shell("echo $colour $wrapped $# $3 $PWD >&2; ctx type 2>/dev/null || echo off")
            .withInputs(
                """
                {'colour': 'red', 'process': {'env': {'colour': 'blue'}, 'cwd': '/',
                 'args': [1, 'two three'], 'command_prefix': 'env wrapped=yes sh',
                 'stderr_to_stdout': true, 'ctx_proxy_type': 'none'}}""");
    assertThat(outputOf(run)).containsExactly("blue yes 3 three /", "off");
  }

  @Test
  void canKeepOutputOutOfTheLog() throws Exception {
    var run =
        shell("echo a; echo b >&2")
            .withInputs("{'process': {'log_stdout': false, 'log_stderr': false}}");
    assertThat(outputOf(run)).isEmpty();
    assertThat(run.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'process': 'fast'}                    | process must be a map
          {'process': {'args': 'a b'}}           | process.args must be a list
          {'process': {'cwd': 7}}                | process.cwd must be a string
          {'process': {'log_stdout': 'no'}}      | process.log_stdout must be true or false
          {'script_path': ['a.sh']}              | script_path must be a string
          {'process': {'ctx_proxy_type': 'zmq'}} | not 'zmq'
          {'script_path': 'absent.sh'}           | the blueprint has no file 'absent.sh'
          {'script_path': null}                  | one of the inputs
          {'text': 'a\\u0000b'}                  | 'text' holds a NUL
          """)
  void abortsOnBadInput(String inputs, String reason) throws Exception {
    assertThat(plugin.run(shell("true").withInputs(inputs)))
        .isInstanceOfSatisfying(
            Outcome.Aborted.class, aborted -> assertThat(aborted.message()).contains(reason));
  }

  @Test
  void takesLongInputsUpToTheSystemsLimit() throws Exception {
    assertThat(outputOf(shell("echo ${#v}").input("v", "x".repeat(120_000))))
        .containsExactly("120000");
    assertThat(plugin.run(shell("true").input("v", "x".repeat(140_000))).toString())
        .contains("Aborted", "'v' is over the 128 KiB");
  }

  @Test
  void namesAMissingFolderOrInterpreter() throws Exception {
    assertThat(plugin.run(shell("true").withInputs("{'process': {'cwd': '/no/such'}}")))
        .isEqualTo(Outcome.failed("cannot enter the working folder '/no/such'"));
    assertThat(plugin.run(script("a.sh", "#!/no/such/shell\n")).toString())
        .contains("Aborted", "needs /no/such/shell");
  }

  @Test
  void runsFilesAsEditorsSaveThem() throws Exception {
    assertThat(outputOf(script("my é.sh", "\uFEFF#!/bin/sh\r\nif true; then\r\necho a\r\nfi\r\n")))
        .containsExactly("a");
    assertThat(outputOf(script("plain", "echo b"))).containsExactly("b");
  }

  @Test
  void runsInlineText() throws Exception {
    assertThat(outputOf(new TestInvocation().input("script_source", "echo a b\nctx node id\n")))
        .containsExactly("a b", "app");
  }

  @Test
  void runsAScriptFromAUrl() throws Exception {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/a.sh",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("basename $0".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      String site = "http://127.0.0.1:" + server.getAddress().getPort();
      assertThat(outputOf(new TestInvocation().input("script_path", site + "/a.sh?v=1")))
          .containsExactly("a.sh");
      assertThat(plugin.run(new TestInvocation().input("script_path", site + "/b.sh?key=secret")))
          .isEqualTo(
              Outcome.failed(
                  "cannot download " + site + "/b.sh: the server answered with status 404"));
    } finally {
      server.stop(0);
    }
  }

  @Test
  void boundsLinesAndToleratesAnyBytes() throws Exception {
    var run = shell("printf 'a\\377b\\r\\n'; head -c 100000000 /dev/zero; echo; echo end");
    assertThat(outputOf(run))
        .containsExactly("a\uFFFDb", "\0".repeat(8192) + " [99991808 more bytes]", "end");
  }

  @Test
  void getsInputsThatBashOnlyInherits() throws Exception {
    var run =
        shell("echo \"$UID $EUID $GROUPS\"")
            .withInputs("{'UID': 4321, 'EUID': 7, 'GROUPS': 'a b'}");

    assertThat(outputOf(run)).containsExactly("4321 7 a b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"RANDOM", "PWD", "PPID", "IFS", "SECONDS", "BASH_ARGV", "orrery_setsid"})
  void refusesAnInputThatAShellWouldReplace(String name) throws Exception {
    var run = shell("echo ran").input(name, "1");

    assertThat(plugin.run(run).toString()).contains("Aborted", "'" + name + "'");
    assertThat(run.out()).isEmpty();
  }
}
