package dev.orrery.app.fuzz;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.engine.seal.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An export's lines. Its checksum is made to fit, as a forger would do. */
record ExportTarget(Path folder) implements FuzzTarget {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> SUMMED =
      List.of(
          "deployment_id digest text position stream sequence type payload ends_write"
              .split(" ", -1));

  @Override
  public void read(String input) throws IOException {
    String forged = input.replaceFirst("(?<=\"checksum\":\")\\w*", checksumOf(input));
    Audit audit = Audit.ofExport(Files.writeString(folder.resolve("export"), forged));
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

  private static String checksumOf(String export) {
    Hash checksum = new Hash();
    try {
      for (String text : export.lines().toList()) {
        JsonNode line = JSON.readTree(text);
        SUMMED.stream().filter(line::has).forEach(key -> checksum.add(line.get(key).asText()));
      }
    } catch (JsonProcessingException expected) {
      // Then the reader must refuse it too.
    }
    return checksum.finish().hex();
  }
}
