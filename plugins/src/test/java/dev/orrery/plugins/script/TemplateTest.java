package dev.orrery.plugins.script;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static dev.orrery.plugins.script.TestInvocation.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TemplateTest extends WithPlugin {
  private static final String RENDER =
      "ctx get-resource-and-render t.j2 \"@{\\\"template_variables\\\": $v}\" >\"$work/out\" 2>&1; :";

  /** The file holds what Jinja 3.1 renders. */
  static Stream<Arguments> jinjaCases() {
    var file =
        (Value.Dict) ValueJson.parse(contentOf(TemplateTest.class.getResource("jinja-cases.json")));
    String variables = file.get("variables").orElseThrow().display();
    return ((Value.Dict) file.get("cases").orElseThrow())
        .entries().entrySet().stream()
            .map(each -> Arguments.of(each.getKey(), variables, each.getValue().display()));
  }

  private String rendered(String template, String variables) throws Exception {
    var run = shell(RENDER).file("t.j2", template).input("v", variables);
    run.instance.properties = dict("{'port': 80}");
    run.instance.connectTo(new TestInstance("db"));
    outputOf(run);
    return Files.readString(work.resolve("out"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("jinjaCases")
  void rendersAsJinjaDoes(String template, String variables, String expected) throws Exception {
    assertThat(rendered(template, variables)).as(template).isEqualTo(expected);
  }

  @Test
  void seesCtxAndDropsOneFinalNewline() throws Exception {
    String template =
        """
        {{ ctx.node.properties.port }}\r
        {% for r in ctx.instance.relationships %}{{ r.target.instance.id }}{% endfor %}

        """;
    assertThat(rendered(template, "{}")).isEqualTo("80\ndb_1\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {{ 1 + }}                | 1 +
          {% if true %}            | if
          {{ 1                     | Unclosed
          {{ ctx.source.node.id }} | only a relationship operation
          {{ 'a'.shout() }}        | shout
          `{{ 1 | shout }}`        | no filter 'shout'
          {{ 1 is loud }}          | no test 'loud'
          {% with a = 1 %}         | with
          {% include 'other' %}    | cannot load another
          """)
  void namesTheLineOfAMistake(String mistake, String reason) throws Exception {
    assertThat(rendered("fine\n" + mistake, "{}"))
        .startsWith("ctx: t.j2, line 2:")
        .contains(reason);
  }
}
