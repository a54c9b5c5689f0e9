package dev.orrery.app.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A parser, with what uses its result. Whatever it throws but a {@link Refusal} is a finding. */
interface FuzzTarget extends AutoCloseable {
  Pattern REPEATED = Pattern.compile("«([^«»]{1,20})»");

  static FuzzTarget named(String name, Path folder) throws IOException {
    return switch (name) {
      case "ctx" -> new CtxTarget(folder);
      case "exports" -> new ExportTarget(folder);
      case "backups" -> new BackupTarget(folder);
      case "recurrences" -> new RecurrenceTarget();
      case "versions" -> new VersionTarget();
      default -> throw new IllegalArgumentException("there is no target " + name);
    };
  }

  void read(String input) throws Exception;

  /** The first «text» stands for 50,000 of it, so that a short input can be long or deep. */
  default void run(byte[] input) throws Exception {
    try {
      read(
          REPEATED
              .matcher(new String(input, UTF_8))
              .replaceFirst(text -> Matcher.quoteReplacement(text.group(1).repeat(50_000))));
    } catch (Refusal expected) {
      // That is the right answer to most inputs.
    }
  }

  @Override
  default void close() {}
}
