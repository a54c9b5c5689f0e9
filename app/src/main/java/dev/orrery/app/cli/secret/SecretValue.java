package dev.orrery.app.cli.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Where a secret's value comes from. */
final class SecretValue {
  @Option(
      names = {"-s", "--secret-string"},
      paramLabel = "VALUE",
      description =
          "The value. Other users can see a command line, so prefer a file or standard input.")
  Optional<String> text = Optional.empty();

  @Option(
      names = {"-f", "--secret-file"},
      paramLabel = "FILE",
      description = "A file that holds the value, which is taken as it is.")
  Optional<Path> file = Optional.empty();

  String read(CliSession session) {
    if (text.isPresent() && file.isPresent()) {
      throw CommandFailure.usage("give either --secret-string or --secret-file");
    }
    if (text.isPresent()) {
      return text.get();
    }
    String origin = file.map(path -> "'" + path + "'").orElse("standard input");
    try {
      if (file.isPresent()) {
        return Files.readString(file.get());
      }
      String typed =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(session.in().readAllBytes())).toString();
      if (typed.isEmpty()) {
        throw CommandFailure.because(
            "standard input is empty; give the value there, or with -s or -f");
      }
      // The newline that echo or the Enter key adds to one line is no part of a password.
      return typed.lines().count() == 1 ? typed.lines().findFirst().orElseThrow() : typed;
    } catch (CharacterCodingException e) {
      throw CommandFailure.because(origin + " is not UTF-8 text; store other bytes in Base64");
    } catch (IOException e) {
      throw CommandFailure.because(
          "cannot read %s (%s)".formatted(origin, e.getClass().getSimpleName()));
    }
  }
}
