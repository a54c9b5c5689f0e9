package dev.orrery.app.cli.simulation;

import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.testkit.scenario.ScenarioResult;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes results in the form that CI servers read: one suite, with a case for each scenario. */
final class JunitXml {
  /** XML 1.0 has no way to write these, not even escaped. */
  private static final Pattern FORBIDDEN =
      Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  private final XMLStreamWriter xml;

  private JunitXml(XMLStreamWriter xml) {
    this.xml = xml;
  }

  static void write(List<TestedScenario> all, Path file) {
    StringWriter text = new StringWriter();
    try {
      new JunitXml(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text)).suite(all);
      Path folder = file.toAbsolutePath().resolveSibling("");
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.writeString(file, text + "\n");
    } catch (IOException | XMLStreamException e) {
      throw CommandFailure.because("cannot write '%s': %s".formatted(file, e));
    }
  }

  private void suite(List<TestedScenario> all) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    start("testsuite");
    attribute("name", "orrery");
    attribute("tests", all.size());
    attribute("failures", all.stream().filter(each -> each.result().failure().isPresent()).count());
    attribute("errors", all.stream().filter(each -> each.result().error().isPresent()).count());
    attribute("skipped", 0);
    attribute(
        "time",
        seconds(all.stream().map(TestedScenario::took).reduce(Duration.ZERO, Duration::plus)));
    for (TestedScenario each : all) {
      testCase(each);
    }
    xml.writeCharacters("\n");
    xml.writeEndDocument();
    xml.close();
  }

  private void testCase(TestedScenario tested) throws XMLStreamException {
    ScenarioResult result = tested.result();
    start("testcase");
    attribute("name", result.file());
    attribute("classname", result.blueprint().map(Path::toString).orElse("scenarios"));
    attribute("time", seconds(tested.took()));
    if (!result.passed()) {
      start(result.failure().isPresent() ? "failure" : "error");
      String message = result.failure().map(it -> it.cause().problem()).orElseGet(tested::details);
      attribute("message", message.lines().findFirst().orElse(""));
      attribute("type", result.failure().map(it -> it.cause().check()).orElse("invalid scenario"));
      end(tested.details());
    }
    if (tested.history().isPresent()) {
      start("system-out");
      end(tested.history().orElseThrow());
    }
    if (!result.warnings().isEmpty()) {
      start("system-err");
      end(String.join("\n", result.warnings()));
    }
    xml.writeEndElement();
  }

  private void start(String element) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
  }

  private void end(String text) throws XMLStreamException {
    xml.writeCharacters(allowed(text));
    xml.writeEndElement();
  }

  private void attribute(String name, Object value) throws XMLStreamException {
    xml.writeAttribute(name, allowed(value.toString()));
  }

  private static String allowed(String text) {
    return FORBIDDEN
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  private static BigDecimal seconds(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3);
  }
}
