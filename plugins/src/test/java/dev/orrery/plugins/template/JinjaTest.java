package dev.orrery.plugins.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.template.value.PythonTypes;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JinjaTest {
  /** The file holds what Jinja2 3.1 renders. */
  private static final Value.Dict FILE =
      (Value.Dict)
          ValueJson.parse(
              contentOf(JinjaTest.class.getResource("cases.json"), StandardCharsets.UTF_8));

  static String render(String template, Value.Dict given) {
    Map<String, Object> variables = new HashMap<>();
    given.entries().forEach((name, value) -> variables.put(name, PythonTypes.of(value)));
    return Jinja.render("t", template, variables);
  }

  private static String render(String template) {
    return render(template, (Value.Dict) FILE.get("variables").orElseThrow());
  }

  static Set<Map.Entry<String, Value>> cases() {
    return ((Value.Dict) FILE.get("cases").orElseThrow()).entries().entrySet();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void rendersAsJinjaDoes(Map.Entry<String, Value> each) {
    assertThat(render(each.getKey())).as(each.getKey()).isEqualTo(each.getValue().display());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          {{ 1 + }}                                 ; expected a value, but found '}}'
          {% if true %}                             ; 'if' is not closed with 'endif'
          {% for a in ports %}{% endif %}           ; expected 'else' or 'endfor'
          {{ 1                                      ; is not closed
          {{ 'a'.shout() }}                         ; a string has no attribute 'shout'
          {% for a in [] %}{{ a | shout }}{% endfor %} ; no filter 'shout'
          {{ 1 is loud }}                           ; no test 'loud'
          {{ absent.port }}                         ; 'absent' is undefined
          {{ name + 1 }}                            ; '+' does not work on a string and an integer
          {% for a in nothing %}{% endfor %}        ; but found None
          {{ name | indent(with=2) }}               ; 'with' of 'indent' is unknown
          {% do ports.append(1) %}                  ; write {% set _ = ... %}
          {% include 'other' %}                     ; 'include' is not supported
          {% autoescape true %}{% endautoescape %}  ; 'autoescape' is not supported
          {{ name | urlize }}                       ; 'urlize' is not supported
          {{ lipsum() }}                            ; 'lipsum' is not supported
          {{ name.encode() }}                       ; 'encode' is not supported
          {{ name.__class__ }}                      ; '__class__' is not supported
          {{ ports | map('string') }}               ; add '| list'
          {{ conf.items }}                          ; printing a function is not supported
          {{ name * 10 ** 9 }}                      ; a text may have at most
          {{ '%999999999d' % 1 }}                   ; a text may have at most
          {{ ports * 10 ** 9 }}                     ; at most 2,000,000 items
          {{ range(10 ** 12) | sum }}               ; at most 2,000,000 items
          {{ 9 ** (9 ** 9) }}                       ; at most 14,000 bits
          {% macro m() %}{{ m() }}{% endmacro %}{{ m() }} ; at most 250 deep
          """)
  void namesTheLineOfAMistake(String mistake, String reason) {
    assertThatThrownBy(() -> render("fine\n" + mistake))
        .hasMessageStartingWith("t, line 2: ")
        .hasMessageContaining(reason);
  }

  @Test
  void refusesWhatIsNestedWithoutEnd() {
    assertThatThrownBy(() -> render("{{ " + "(".repeat(5000) + ")".repeat(5000) + " }}"))
        .hasMessageContaining("at most 100 deep");
    assertThatThrownBy(() -> render("{{ ports.append(ports) or ports }}"))
        .hasMessageContaining("holds itself");
  }

  @Test
  void stopsWhenItsOperationEnds() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> render("{% for p in ports %}{% endfor %}"))
          .hasMessageContaining("has ended");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  /** A log masks a secret only where it stands whole and unchanged. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ name[1:] + 1 }}",
        "{{ name | upper | filesizeformat }}",
        "{{ '%d' % name[1:] }}",
        "{{ ports.index(name[1:]) }}",
        "{{ conf.pop(name[1:]) }}",
        "{{ conf[name[1:]].port }}",
        "{% set a, b = name[1:] %}"
      })
  void keepsValuesOutOfItsErrors(String template) {
    assertThatThrownBy(() -> render(template)).message().doesNotContainIgnoringCase("server");
  }
}
