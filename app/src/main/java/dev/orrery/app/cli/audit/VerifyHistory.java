package dev.orrery.app.cli.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.StoreVerification;
import dev.orrery.api.audit.Verification;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.rest.view.AuditViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "verify", description = "Check the seals, and that the history was legal.")
final class VerifyHistory implements CliCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = AuditTarget.DESCRIPTION)
  Optional<String> name = Optional.empty();

  @Option(
      names = "--all",
      description = "Check every deployment and every act, in place of one ID.")
  boolean all;

  @Spec CommandSpec command;

  @Option(
      names = "--expect",
      paramLabel = "DIGEST",
      description =
          "A digest that an earlier check printed. Catches a history that was rewritten or cut short.")
  Optional<String> expect = Optional.empty();

  @Mixin ArchiveFiles archives;

  @Override
  public void run(CliSession session) {
    AuditTarget.requireNoFilter(command, session);
    if (all == name.isPresent()) {
      throw AuditCommands.wrongUsage("audit verify needs either an ID or --all", session);
    }
    Optional<Digest> expected = expect.map(VerifyHistory::digest);
    if (all && !archives.files.isEmpty()) {
      throw AuditCommands.wrongUsage("--archive goes with an ID, not with --all", session);
    }
    if (all) {
      verifyStore(expected, session);
    } else {
      verify(
          archives.before(AuditTarget.open(name.orElseThrow(), session), session),
          expected,
          session);
    }
  }

  private static void verifyStore(Optional<Digest> expected, CliSession session) {
    StoreVerification result = session.await(session.engine().verifyAll(expected));
    if (session.results().json()) {
      session.terminal().json(AuditViews.of(result));
    } else if (result.faults().isEmpty()) {
      session
          .terminal()
          .result(
              "The store verifies: %s, %s, %s.\n%sKeep this digest elsewhere, for --expect: %s"
                  .formatted(
                      count(result.deployments(), "deployment"),
                      count(result.events(), "event"),
                      count(result.acts(), "act"),
                      expected.isPresent() ? pastOf(result.removals()) : "",
                      result.digest()));
    }
    if (!result.faults().isEmpty()) {
      boolean cut = result.faults().size() == StoreVerification.MOST_FAULTS;
      throw CommandFailure.because(
          result.faults().stream()
              .map(fault -> "\n  " + fault)
              .collect(
                  Collectors.joining(
                      "", "the store does not verify:", cut ? "\nThere may be more faults." : "")));
    }
  }

  private static String pastOf(List<Act> removals) {
    return removals.stream()
        .map(
            act ->
                PrintableText.line(
                        "  %s  %s  %s  by %s"
                            .formatted(act.at(), act.kind(), act.id(), act.requestedBy()))
                    + "\n")
        .collect(
            Collectors.joining(
                "",
                "Its past up to the expected digest is unchanged"
                    + (removals.isEmpty()
                        ? ".\n"
                        : ", but for the events that these acts have removed since:\n"),
                ""));
  }

  private void verify(Audit audit, Optional<Digest> expected, CliSession session) {
    Verification result = session.compute(() -> audit.verify(expected));
    if (session.results().json()) {
      session.terminal().json(AuditViews.of(result));
    } else if (result.fault().isEmpty()) {
      session.terminal().result(words(audit.deploymentId(), result));
    }
    if (result.fault().isPresent()) {
      throw CommandFailure.because(
          "the history of '%s' does not verify: %s\n%s held, over the first %s."
              .formatted(
                  audit.deploymentId(),
                  result.fault().get(),
                  count(result.seals(), "seal"),
                  count(result.events() - result.unsealedEvents(), "event")));
    }
  }

  private static Digest digest(String typed) {
    String hex = typed.strip().toLowerCase(Locale.ROOT);
    if (!hex.matches("[0-9a-f]{64}")) {
      throw CommandFailure.because(
          "--expect takes a digest of 64 hexadecimal digits, as 'audit verify' prints it");
    }
    return new Digest(hex);
  }

  private String words(String deploymentId, Verification result) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "The history of '%s' verifies: %s, %s."
            .formatted(
                deploymentId, count(result.events(), "event"), count(result.seals(), "seal")));
    expect.ifPresent(any -> lines.add("It holds the expected seal."));
    lines.add(
        result.unsealedEvents() == 0
            ? "Nothing lies after the last seal."
            : "After the last seal: %s of an unfinished execution, legal but not sealed yet."
                .formatted(count(result.unsealedEvents(), "event")));
    result
        .latestSeal()
        .ifPresent(seal -> lines.add("Keep this digest elsewhere, for --expect: " + seal));
    return String.join("\n", lines);
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
