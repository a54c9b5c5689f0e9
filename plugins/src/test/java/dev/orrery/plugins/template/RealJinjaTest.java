package dev.orrery.plugins.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.text.PythonText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares generated templates with Jinja2. {@code -Dtemplates} and {@code -Dseed} give others. */
class RealJinjaTest {
  private static final String PYTHON = System.getProperty("python", "/usr/bin/python3");
  private static final Value.Dict VARIABLES =
      (Value.Dict) ValueJson.parse(resource("variables.json"));

  @Test
  void rendersTheSameTextOrFailsToo() throws Exception {
    assumeTrue(
        Files.isExecutable(Path.of(PYTHON))
            && new ProcessBuilder(PYTHON, "-c", "import jinja2").start().waitFor() == 0,
        "Jinja2 is not installed for " + PYTHON);
    int count = Integer.getInteger("templates", 2000);
    List<String> templates =
        Stream.generate(new TemplateGenerator(Long.getLong("seed", 1))::next).limit(count).toList();

    List<Value> expected = renderedByJinja(templates);

    List<String> differences = new ArrayList<>();
    int same = 0;
    for (int i = 0; i < count; i++) {
      String template = templates.get(i);
      try {
        Value rendered = Value.of(JinjaTest.render(template, VARIABLES));
        if (rendered.equals(expected.get(i))) {
          same++;
        } else {
          differences.add(difference(template, expected.get(i), PythonText.repr(rendered)));
        }
      } catch (IllegalArgumentException e) {
        if (expected.get(i) instanceof Value.Text && !e.getMessage().contains("not supported")) {
          differences.add(difference(template, expected.get(i), e.getMessage()));
        }
      }
    }
    assertThat(differences).isEmpty();
    long valid = expected.stream().filter(Value.Text.class::isInstance).count();
    assertThat(valid).as("templates that Jinja2 renders").isGreaterThan(count / 2);
    assertThat((double) same).as("those that are not refused").isGreaterThan(valid * 0.99);
  }

  private static String difference(String template, Value jinja, String orrery) {
    return "%n%s%n  Jinja2: %s%n  Orrery: %s".formatted(template, PythonText.repr(jinja), orrery);
  }

  private static List<Value> renderedByJinja(List<String> templates) throws IOException {
    Value batch =
        Value.Dict.EMPTY
            .with("variables", VARIABLES)
            .with("templates", new Value.Items(templates.stream().map(Value::of).toList()));
    Process python =
        new ProcessBuilder(PYTHON, "-c", resource("render.py")).redirectErrorStream(true).start();
    try (OutputStream in = python.getOutputStream()) {
      in.write(PythonText.json(batch).getBytes(StandardCharsets.UTF_8));
    }
    String results = new String(python.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return ((Value.Items) ValueJson.parse(results)).values();
  }

  private static String resource(String name) {
    return contentOf(RealJinjaTest.class.getResource(name), StandardCharsets.UTF_8);
  }
}
