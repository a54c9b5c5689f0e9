package dev.orrery.plugins.script;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static dev.orrery.plugins.script.TestInvocation.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.LogLevel;
import dev.orrery.api.Side;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CtxCommandTest extends WithPlugin {
  private static TestInvocation ctx(String words) {
    TestInvocation run = shell("printf '<'; ctx " + words + " || exit; echo '>'");
    run.instance.properties =
        dict("{'ports': [80, 443], 'on': true, 'off': false, 'items': {'a': null, 'b': 'x'}}");
    run.instance.connectTo(new TestInstance("db"));
    return run;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          type                                      | <node-instance>
          instance id                               | <app_1>
          instance index                            | <1>
          node type-hierarchy                       | <['Root', 'App']>
          node properties 'ports[1]'                | <443>
          node properties on                        | <True>
          node properties off                       | <>
          node properties items                     | <{'a': None, 'b': 'x'}>
          -j node properties items                  | <{"a": null, "b": "x"}>
          node properties off --json-output         | <false>
          -t 5 -j operation retry_number            | <0>
          --socket-url "$CTX_SOCKET_URL" node name  | <app>
          --json-arg-prefix=% node properties '%"on"' | <True>
          instance relationships 0 target node id   | <db>
          -j instance runtime-properties            | <{}>
          node properties get ports                 | <[80, 443]>
          node properties get absent                | <>
          node properties get absent @7             | <7>
          instance runtime-properties pop absent no | <no>
          deployment id                             | <shop>
          blueprint id                              | <plan>
          execution-id                              | <run-1>
          tenant-name                               | <default_tenant>
          """)
  void prints(String words, String expected) throws Exception {
    assertThat(outputOf(ctx(words))).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          node                                | node needs one more word
          node colour                         | node has no 'colour'; it has id, name
          node id extra                       | 'extra' is one word too many
          node properties absent              | there is no property 'absent'
          node properties on off              | only runtime properties can be written
          instance runtime-properties a.b     | there is no runtime property 'a.b'
          instance runtime-properties a b c   | quote a value
          instance runtime-properties a @{    | not valid JSON
          instance runtime-properties pop a   | there is no runtime property 'a'
          instance runtime-properties update a | takes one JSON object
          node properties pop on              | only runtime properties can be written
          instance runtime-properties a.orrery:encrypted x | is reserved
          instance host-ip                    | app_1 is not contained in a host
          source node id                      | only a relationship operation
          retry-operation later soon          | 'retry_after' must be a number of seconds
          download-resource absent            | the blueprint has no file 'absent'
          download-resource op.sh /no/such/x  | cannot write /no/such/x
          --fast node id                      | there is no option '--fast'
          """)
  void explainsAWrongCall(String words, String reason) throws Exception {
    TestInvocation run = ctx(words);
    assertThat(plugin.run(run)).isEqualTo(Outcome.failed("the script exited with status 1"));
    assertThat(String.join("\n", run.err())).contains(reason);
  }

  @Test
  void writesBothEndsOfARelationship() throws Exception {
    var run =
        shell(
            """
            set -e
            ctx source instance runtime-properties a.b '@[true, 1]'
            ctx source instance runtime-properties 'a.b[1]' 2
            ctx target instance runtime-properties ip "$(ctx source instance host-ip)"
            ctx instance id || ctx type
            """);
    var host = new TestInstance("vm");
    var target = new TestInstance("db");
    host.properties = dict("{'ip': '192.0.2.1'}");
    run.instance.host = Optional.of(host);
    run.subject =
        new Subject.OfRelationship(run.instance, run.instance.connectTo(target), Side.TARGET);

    assertThat(outputOf(run)).containsExactly("relationship-instance");
    assertThat(run.instance.runtime).isEqualTo(dict("{'a': {'b': [true, '2']}}"));
    assertThat(target.runtime).isEqualTo(dict("{'ip': '192.0.2.1'}"));
  }

  @ParameterizedTest
  @CsvSource({"0", "255", "100000"})
  void carriesAnyBytes(int length) throws Exception {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (1 + i % 255);
    }
    Files.write(work.resolve("sent"), bytes);
    outputOf(
        shell(
            """
            ctx instance runtime-properties v "$(cat "$work/sent")"
            ctx instance runtime-properties v > "$work/received"
            """));
    assertThat(work.resolve("received")).hasBinaryContent(bytes);
  }

  @Test
  void answersCallsMadeAtOnce() throws Exception {
    var run =
        shell(
            """
            for n in $(seq 40); do
              (ctx instance runtime-properties k$n v$n
               [ "$(ctx instance runtime-properties k$n)" = v$n ] || echo wrong) &
            done
            wait
            """);
    assertThat(outputOf(run)).isEmpty();
    assertThat(run.instance.runtime.entries()).hasSize(40);
  }

  @Test
  void refusesTheEndpointOfAnAttemptThatHasEnded() throws Exception {
    String url = outputOf(shell("echo $CTX_SOCKET_URL")).get(0);
    var later = shell("ctx --socket-url $url instance runtime-properties a b 2>&1; true");
    assertThat(outputOf(later.input("url", url))).containsExactly("ctx: the operation has ended");
    assertThat(later.instance.writes).isEmpty();
  }

  @Test
  void logsAtEachLevel() throws Exception {
    var run = shell("ctx logger debug a; ctx logger warn b; ctx logger error c; ctx send-event d");
    assertThat(outputOf(run)).containsExactly("d");
    assertThat(run.logged(LogLevel.DEBUG)).containsExactly("a");
    assertThat(run.logged(LogLevel.WARNING)).containsExactly("b");
    assertThat(run.logged(LogLevel.ERROR)).containsExactly("c");
  }

  @Test
  void letsARequestDecideTheOutcome() throws Exception {
    assertThat(plugin.run(shell("ctx abort-operation 'no disk' && ctx returns 1; exit 0")))
        .isEqualTo(Outcome.aborted("no disk"));
    assertThat(plugin.run(shell("ctx retry-operation wait @1.5")))
        .isEqualTo(Outcome.retry("wait", Duration.ofMillis(1500)));
    assertThat(plugin.run(shell("ctx returns '@{\"a\": 1}'")))
        .isEqualTo(Outcome.done(dict("{'a': 1}")));
    assertThat(plugin.run(shell("ctx returns a; exit 1"))).isInstanceOf(Outcome.Failed.class);
    assertThat(plugin.run(shell("ctx returns a; ctx retry-operation")).toString())
        .contains("Aborted", "only one of");
  }

  @Test
  void copiesResourcesExactly() throws Exception {
    byte[] bytes = new byte[900];
    new Random(1).nextBytes(bytes);
    var run =
        shell(
                """
                cd "$work"
                ctx get-resource data/a.bin > printed
                ctx download-resource data/a.bin 'the cöpy'; echo
                cmp printed 'the cöpy'
                path=$(ctx download-resource data/a.bin)
                cmp printed "$path" && echo "$path"
                """)
            .file("data/a.bin", bytes);
    assertThat(outputOf(run)).hasSize(2).startsWith("the cöpy");
    assertThat(work.resolve("printed")).hasBinaryContent(bytes);
    assertThat(Path.of(run.out().get(1))).hasFileName("a.bin").doesNotExist();
  }

  @Test
  void callsAMapsMethodsUnlessItHasSuchAKey() throws Exception {
    var run =
        shell(
            """
            ctx instance runtime-properties update '@{"a.b": 1, "c": 2, "get": 3}'
            ctx instance runtime-properties pop a.b
            ctx instance runtime-properties get c
            """);

    assertThat(outputOf(run)).containsExactly("1");
    assertThat(run.instance.runtime).isEqualTo(dict("{'c': 2, 'get': 'c'}"));
  }
}
