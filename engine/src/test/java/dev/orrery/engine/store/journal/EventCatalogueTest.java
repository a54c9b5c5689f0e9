package dev.orrery.engine.store.journal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's catalogue describes exactly the events and fields that the journal stores. */
class EventCatalogueTest {
  private static final String PAGE = "docs/reference/events.md";
  private static final String SHAPES = "Nested shapes";
  private static final String NEW_LINK = "[NAME](#NAME)";
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| `(\\w+)` \\| (.+?) \\| (.+?) \\| .+ \\|$");
  private static final Pattern LINK = Pattern.compile("\\[(.+)]\\(#.+\\)");
  private static final Pattern EXAMPLE = Pattern.compile("(?s)```json\n(.+?)```");
  private static final Map<Class<?>, String> PLAIN_TYPES =
      Map.ofEntries(
          Map.entry(String.class, "string"),
          Map.entry(int.class, "integer"),
          Map.entry(Integer.class, "integer"),
          Map.entry(long.class, "integer"),
          Map.entry(boolean.class, "boolean"),
          Map.entry(Instant.class, "time"),
          Map.entry(Duration.class, "duration"),
          Map.entry(Digest.class, "digest"),
          Map.entry(Value.class, "value"),
          Map.entry(Value.Dict.class, "map"),
          Map.entry(ValuePath.class, "path"));

  private final Set<String> corrections = new LinkedHashSet<>();
  private final Set<String> linkedShapes = new HashSet<>();
  private final String page;
  private final Map<String, String> shapes;

  EventCatalogueTest() throws IOException {
    page = Files.readString(Path.of("..", PAGE));
    shapes = sectionsUnder(SHAPES);
  }

  /** A stored field, with the text of the column "Present". */
  private record Field(Type type, String present) {}

  @Test
  void theCatalogueMatchesTheStoredEvents() {
    checkEvents("Deployment events", DeploymentEvent.class);
    checkEvents("Node instance events", InstanceEvent.class);
    shapes.keySet().stream()
        .filter(shape -> !linkedShapes.contains(shape))
        .forEach(shape -> correct("Remove the shape '%s': no field links to it.", shape));

    assertThat(corrections)
        .withFailMessage("%s does not match the code:\n\n%s", PAGE, String.join("\n", corrections))
        .isEmpty();
  }

  private void checkEvents(String chapter, Class<?> family) {
    Map<String, String> sections = sectionsUnder(chapter);
    for (Class<?> event : eventsOf(family).distinct().toList()) {
      String name = "`" + EventCodec.nameOf(event) + "`";
      String section = sections.remove(name);
      if (section == null) {
        correct(
            "Under '## %s', add this section:\n### %s\n\nWHAT IT MEANS, AND WHEN IT IS WRITTEN\n\n"
                + "%s\n\n```json\nAN EXAMPLE\n```",
            chapter, name, tableOf(event));
      } else {
        checkFields(name, section, event);
        checkExample(name, section, event);
      }
      if (!page.contains("[%s](#%s)".formatted(name, EventCodec.nameOf(event)))) {
        correct("Add [%s](#%s) to the table of topics.", name, EventCodec.nameOf(event));
      }
    }
    sections.keySet().forEach(name -> correct("Remove %s: there is no such event.", name));
  }

  private void checkFields(String name, String section, Class<?> type) {
    Map<String, Field> fields = fieldsOf(type);
    for (Matcher row = ROW.matcher(section); row.find(); ) {
      Field field = fields.remove(row.group(1));
      if (field == null) {
        correct("In %s, remove the row of `%s`: there is no such field.", name, row.group(1));
        continue;
      }
      if (!LINK.matcher(row.group(2)).replaceAll(NEW_LINK).equals(nameOf(field.type()))
          || !row.group(3).equals(field.present())) {
        correct("In %s, change a row to: %s", name, rowOf(row.group(1), field));
      }
      Matcher link = LINK.matcher(row.group(2));
      if (link.find() && nameOf(field.type()).endsWith(NEW_LINK)) {
        checkShape(link.group(1), itemOf(field.type()));
      }
    }
    fields.forEach((key, field) -> correct("In %s, add the row: %s", name, rowOf(key, field)));
  }

  private void checkShape(String name, Class<?> type) {
    linkedShapes.add(name);
    if (shapes.containsKey(name)) {
      checkFields("the shape '" + name + "'", shapes.get(name), type);
    } else {
      correct("Under '## %s', add this section:\n### %s\n\n%s", SHAPES, name, tableOf(type));
    }
  }

  private void checkExample(String name, String section, Class<?> event) {
    Matcher example = EXAMPLE.matcher(section);
    if (!example.find()) {
      correct("In %s, add an example in a json block.", name);
      return;
    }
    try {
      // The page shortens each digest to its first eight digits.
      StoredJson.read(example.group(1).replaceAll("(\\p{XDigit}{8})…", "$1".repeat(8)), event);
    } catch (IllegalArgumentException e) {
      correct("In %s, fix the example: %s", name, e.getMessage());
    }
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void correct(String format, Object... arguments) {
    corrections.add(format.formatted(arguments));
  }

  /** The text under each third-level heading of a chapter, by that heading in lower case. */
  private Map<String, String> sectionsUnder(String chapter) {
    Map<String, String> sections = new LinkedHashMap<>();
    Stream.of(page.split("(?m)^## ", -1))
        .filter(text -> text.startsWith(chapter + "\n"))
        .flatMap(text -> Stream.of(text.split("(?m)^### ", -1)).skip(1))
        .map(text -> text.split("\n", 2))
        .forEach(parts -> sections.put(parts[0].toLowerCase(Locale.ROOT), parts[1]));
    return sections;
  }

  private static Stream<Class<?>> eventsOf(Class<?> family) {
    return family.isSealed()
        ? Stream.of(family.getPermittedSubclasses()).flatMap(EventCatalogueTest::eventsOf)
        : Stream.of(family);
  }

  private static Map<String, Field> fieldsOf(Class<?> type) {
    if (type.isAnnotationPresent(JsonSubTypes.class)) {
      return fieldsOfVariants(type);
    }
    Map<String, Field> fields = new LinkedHashMap<>();
    for (RecordComponent each : type.getRecordComponents()) {
      JsonProperty renamed = each.getAccessor().getAnnotation(JsonProperty.class);
      fields.put(
          renamed == null
              ? new PropertyNamingStrategies.SnakeCaseStrategy().translate(each.getName())
              : renamed.value(),
          new Field(
              each.getGenericType(), each.getType() == Optional.class ? "optional" : "always"));
    }
    return fields;
  }

  /** All variants share one table, in which "Present" names those that have the field. */
  private static Map<String, Field> fieldsOfVariants(Class<?> type) {
    JsonSubTypes.Type[] variants = type.getAnnotation(JsonSubTypes.class).value();
    Map<String, Field> fields = new LinkedHashMap<>();
    fields.put(
        type.getAnnotation(JsonTypeInfo.class).property(), new Field(String.class, "always"));
    Stream.of(variants).forEach(variant -> fields.putAll(fieldsOf(variant.value())));
    fields.replaceAll(
        (name, field) -> {
          List<String> present = new ArrayList<>();
          Stream.of(variants)
              .filter(variant -> fieldsOf(variant.value()).containsKey(name))
              .forEach(variant -> present.add("`" + variant.name() + "`"));
          if (present.isEmpty() || present.size() == variants.length) {
            return field;
          }
          if (field.present().equals("optional")) {
            present.add("optional");
          }
          return new Field(field.type(), String.join(", ", present));
        });
    return fields;
  }

  /** The text of the column "Type". */
  private static String nameOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      String item = nameOf(generic.getActualTypeArguments()[0]);
      return generic.getRawType() == Optional.class ? item : "list of " + item;
    }
    Class<?> plain = (Class<?>) type;
    boolean writtenAsText =
        plain.isEnum()
            || Stream.of(plain.getMethods()).anyMatch(m -> m.isAnnotationPresent(JsonValue.class));
    return PLAIN_TYPES.getOrDefault(plain, writtenAsText ? "string" : NEW_LINK);
  }

  private static Class<?> itemOf(Type type) {
    return type instanceof ParameterizedType generic
        ? itemOf(generic.getActualTypeArguments()[0])
        : (Class<?>) type;
  }

  private static String tableOf(Class<?> type) {
    return fieldsOf(type).entrySet().stream()
        .map(field -> rowOf(field.getKey(), field.getValue()))
        .collect(joining("\n", "| Field | Type | Present | Meaning |\n|---|---|---|---|\n", ""));
  }

  private static String rowOf(String name, Field field) {
    return "| `%s` | %s | %s | MEANING |".formatted(name, nameOf(field.type()), field.present());
  }
}
