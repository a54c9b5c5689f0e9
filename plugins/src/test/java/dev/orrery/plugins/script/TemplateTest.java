package dev.orrery.plugins.script;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static dev.orrery.plugins.script.TestInvocation.shell;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest extends WithPlugin {
  private static final String RENDER =
      "ctx get-resource-and-render t.j2 \"@{\\\"template_variables\\\": $v}\" >\"$work/out\" 2>&1; :";

  private String rendered(String template, String variables) throws Exception {
    var run = shell(RENDER).file("t.j2", template).input("v", variables);
    run.instance.properties = dict("{'port': 80}");
    run.instance.connectTo(new TestInstance("db"));
    outputOf(run);
    return Files.readString(work.resolve("out"));
  }

  @Test
  void seesTheGivenVariables() throws Exception {
    assertThat(
            rendered("{{ a }} {{ b + 1 }}", "{\"a\": [true, null, 2.0], \"b\": 9007199254740992}"))
        .isEqualTo("[True, None, 2.0] 9007199254740993");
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
          {{ 1 + }}                                         | expected a value
          {{ ctx.source.node.id }}                          | only a relationship operation
          {{ ctx.logger.info('a') }}                        | cannot call the functions of ctx
          {{ ctx.instance.runtime_properties.update(a=1) }} | cannot change this dict
          """)
  void namesTheLineOfAMistake(String mistake, String reason) throws Exception {
    assertThat(rendered("fine\n" + mistake, "{}"))
        .startsWith("ctx: t.j2, line 2:")
        .contains(reason);
  }
}
