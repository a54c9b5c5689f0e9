package dev.orrery.app.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.engine.store.seal.TextHash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An export's lines. Its digests and its checksum are made to fit, as a forger would do. */
record ExportTarget(Path folder) implements FuzzTarget {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> SUMMED =
      List.of(
          "deployment_id digest text position stream sequence type payload ends_write"
              .split(" ", -1));

  @Override
  public void read(String input) throws IOException {
    Audit audit = Audit.ofExport(Files.writeString(folder.resolve("export"), forged(input)));
    audit.verify(Optional.empty());
    Stream.<Runnable>of(
            () -> audit.events(EventFilter.ALL, event -> {}),
            () -> audit.diff(Moment.first(), Moment.latest()),
            () -> audit.executions().forEach(each -> audit.timeline(each.id())),
            () -> audit.report(folder.resolve("report")))
        .forEach(ExportTarget::ask);
  }

  private static void ask(Runnable question) {
    try {
      question.run();
    } catch (Refusal expected) {
      // The other questions may get further.
    }
  }

  private static String forged(String input) {
    String export = input;
    try {
      for (String text : input.lines().filter(line -> line.contains("\"digest\"")).toList()) {
        JsonNode content = JSON.readTree(text);
        String named = content.path("digest").asText();
        String fitting = Digest.of(content.path("text").asText().getBytes(UTF_8)).hex();
        export = named.length() == fitting.length() ? export.replace(named, fitting) : export;
      }
      TextHash checksum = new TextHash();
      for (String text : export.lines().toList()) {
        JsonNode line = JSON.readTree(text);
        SUMMED.stream().filter(line::has).forEach(key -> checksum.add(line.get(key).asText()));
      }
      return export.replaceFirst("(?<=\"checksum\":\")\\w*", checksum.finish().hex());
    } catch (JsonProcessingException e) {
      return input;
    }
  }
}
