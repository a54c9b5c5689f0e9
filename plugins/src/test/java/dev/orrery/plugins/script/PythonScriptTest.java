package dev.orrery.plugins.script;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static dev.orrery.plugins.script.TestInvocation.python;
import static dev.orrery.plugins.script.TestInvocation.script;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.LogLevel;
import dev.orrery.api.Side;
import dev.orrery.spi.plugin.Subject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PythonScriptTest extends WithPlugin {
  @BeforeEach
  void needsPython() throws Exception {
    assumePython();
  }

  @Test
  void getsTypedInputsAndNoneInItsEnvironment() throws Exception {
    var run =
        python(
                """
                import os, sys
                from cloudify.state import ctx_parameters as inputs
                print(__name__, sum(inputs["sizes"]), inputs.word, "word" in os.environ)
                print(sorted(inputs), os.environ["given"], sys.argv[1:])
                """)
            .withInputs("{'sizes': [1, 2], 'word': 'é\\\\'}")
            .withInputs("{'process': {'env': {'given': 1}, 'args': ['a b']}}");
    assertThat(outputOf(run))
        .containsExactly("__main__ 3 é\\ False", "['sizes', 'word', 'work'] 1 ['a', 'b']");
  }

  @Test
  void sendsOnlyWhatChangedAtAnyDepth() throws Exception {
    var run =
        python(
            """
            import copy
            props = ctx.instance.runtime_properties
            copy.deepcopy(props)["tree"]["same"] = 9
            props["tree"]["new"] = 2
            props["tree"]["list"].append(2)
            del props["old"]
            props["flag"] = True
            """);
    run.instance.runtime = dict("{'tree': {'same': 1, 'list': [1]}, 'old': 0, 'flag': 1}");
    outputOf(run);
    assertThat(run.instance.writes)
        .containsExactly("remove old", "set tree.list", "set tree.new", "set flag");
    assertThat(run.instance.runtime)
        .isEqualTo(dict("{'tree': {'same': 1, 'list': [1, 2], 'new': 2}, 'flag': true}"));
  }

  @Test
  void storesMidwayAndKeepsTheWritesOfAFailure() throws Exception {
    var run =
        python(
            """
            ctx.instance.runtime_properties = {"id": 7}
            ctx.instance.update()
            ctx.instance.runtime_properties["late"] = 1
            raise KeyError("gone")
            """);
    assertThat(plugin.run(run).toString()).contains("Failed", "KeyError: 'gone'");
    assertThat(run.checkpoints).containsExactly(dict("{'id': 7}"));
    assertThat(run.instance.runtime).isEqualTo(dict("{'id': 7, 'late': 1}"));
    assertThat(String.join("\n", run.err())).contains("op.py\", line 5").doesNotContain("run_");
  }

  @Test
  void seesRelationships() throws Exception {
    var run =
        python(
            """
            link, = ctx.source.instance.relationships
            print(ctx.type, link.type, link.type_hierarchy, link.target.node.properties["port"])
            ctx.target.instance.runtime_properties["user"] = ctx.source.node.id
            ctx.source.instance.update()
            ctx.logger.error("%s of %d", ctx.operation.name, ctx.operation.max_retries)
            """);
    var db = new TestInstance("db");
    db.properties = dict("{'port': 5432}");
    run.subject = new Subject.OfRelationship(run.instance, run.instance.connectTo(db), Side.SOURCE);

    assertThat(outputOf(run))
        .containsExactly("relationship-instance uses ['depends_on', 'uses'] 5432");
    assertThat(db.runtime).isEqualTo(dict("{'user': 'app'}"));
    assertThat(run.checkpoints).hasSize(1);
    assertThat(run.logged(LogLevel.ERROR))
        .containsExactly("cloudify.interfaces.lifecycle.create of 5");
  }

  @Test
  void rendersWithItsOwnWrites() throws Exception {
    var run =
        python(
                """
                ctx.instance.runtime_properties["n"] = 4
                print(open(ctx.download_resource_and_render("t", None, {"v": "é"})).read())
                print(ctx.get_resource("t")[:2], len(ctx.get_resource("big")))
                """)
            .file("t", "{{ ctx.instance.runtime_properties.n }}{{ v }}\n")
            .file("big", new byte[1_000_000]);
    assertThat(outputOf(run)).containsExactly("4é", "b'{{' 1000000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          raise NonRecoverableError('no')              | Aborted | message=no]
          raise RecoverableError('no', retry_after=2)  | Failed  | PT2S
          raise OperationRetry('no')                   | Retry   | message=no,
          ctx.operation.retry('a', 3); print(1)        | Retry   | PT3S
          ctx.retry_operation('a')                     | Retry   | message=a,
          ctx.abort_operation('a'); 1 / 0              | Aborted | message=a]
          ctx.returns([1]); exit(0)                    | Done    | value=1
          exit(4)                                      | Failed  | status 4
          print 'old'                                  | Aborted | op.py is Python 2
          import urllib2                               | Aborted | op.py is Python 2
          if True                                      | Aborted | op.py, line 3
          import cloudify.mocks                        | Aborted | lacks this
          ctx.node.properties['a'] = 1                 | Aborted | read-only
          ctx.source.node                              | Aborted | only a relationship operation
          ctx.instance.runtime_properties['a'] = {1}   | Aborted | must be JSON values
          """)
  void ends(String statement, String kind, String detail) throws Exception {
    var run = python("from cloudify.exceptions import *\n" + statement);
    assertThat(plugin.run(run).toString()).startsWith(kind).contains(detail);
  }

  @Test
  void saysWhenPythonIsMissing() throws Exception {
    var run = python("").withInputs("{'process': {'env': {'PATH': '/no/such'}}}");
    assertThat(plugin.run(run).toString()).startsWith("Aborted").contains("needs python3");
  }

  @Test
  void isChosenByContentOrByOption() throws Exception {
    assertThat(outputOf(new TestInvocation().input("script_source", "a = 1\nprint(a)\n")))
        .containsExactly("1");
    assertThat(outputOf(script("a", "print(2)").withInputs("{'process': {'eval_python': true}}")))
        .containsExactly("2");
    assertThat(outputOf(script("a.py", "echo 3").withInputs("{'process': {'eval_python': false}}")))
        .containsExactly("3");
  }

  @Test
  void keepsAllButTheValuesThatCannotBeStored() throws Exception {
    var run =
        python(
            """
            props = ctx.instance.runtime_properties
            props.update(id=1, old={1}, vm={"id": 2, "at": object(), (1,): 0}, all=[3, b""])
            props["loop"] = props["vm"]
            props["vm"]["self"] = props["vm"]
            """);
    run.instance.runtime = dict("{'old': 0}");

    assertThat(plugin.run(run).toString()).contains("Aborted", "'vm.at' is not stored");
    assertThat(run.instance.runtime)
        .isEqualTo(
            dict("{'old': 0, 'id': 1, 'vm': {'id': 2}, 'all': [3, null], 'loop': {'id': 2}}"));
  }
}
