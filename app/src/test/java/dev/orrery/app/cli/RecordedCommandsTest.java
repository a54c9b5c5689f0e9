package dev.orrery.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.GlobalOptions;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.WebServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Every command that changes something leaves an act, with its author and reason. */
class RecordedCommandsTest {
  private static final String USER = System.getProperty("user.name");

  /** By their last word. {@code resume} and {@code serve} only carry on what others asked for. */
  private static final Pattern CHANGES_NOTHING =
      Pattern.compile(
          "(.* )?(list|get|history|outputs|capabilities|follow|status)|audit( (state|replay|diff|why|verify|export|report|inputs))?|simulate|test|validate|plan|graph|backup|completion|resume|serve");

  private static final String OTHER_NAME_OF_INSTALL = "plugins upload";

  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      inputs: {word: {default: a}}
      node_templates:
        a:
          type: cloudify.nodes.Root
          interfaces: {ops: {fail: fail.sh}}
      """;

  @TempDir Path folder;
  private CliFixture cli;
  private final Set<String> tried = new HashSet<>(Set.of(OTHER_NAME_OF_INSTALL));
  private final Map<String, String> kindsByReason = new LinkedHashMap<>();

  @Test
  void noCommandChangesAnythingOffTheRecord() throws Exception {
    cli = new CliFixture(folder);
    Path main = cli.write("shop/blueprint.yaml", BLUEPRINT);
    cli.write("shop/fail.sh", "#!/bin/sh\nexit 1\n");
    cli.write(
        "plugin/plugin.yaml",
        "plugins: {p: {executor: central_deployment_agent, package_name: p, package_version: '1'}}");
    cli.write("plugin/p.py", "");

    try (WebServer receiver = new WebServer()) {
      cli.configure("orrery.webhooks.allowed-urls = [\"%s\"]".formatted(receiver.url("/")));
      change("webhook-created", "webhooks create", "chat", receiver.url("/hush-hush"));
      change("webhook-deleted", "webhooks delete", "chat");
    }
    change("secret-created", "secrets create", "word", "-s", "hush-hush");
    change("secret-updated", "secrets update", "word", "-s", "hush-hush-2");
    change("master-key-rotated", "secrets rotate-key");
    once("secret-read", "secrets get", "word").succeeded();
    change("secret-deleted", "secrets delete", "word");
    change("user-created", "users create", "ann", "-r", "viewer", "-p", "hush-hush");
    change("user-updated", "users set-password", "ann", "-p", "hush-hush-2");
    change("user-deleted", "users delete", "ann");
    change("plugin-created", "plugins install", folder.resolve("plugin"));
    change("plugin-deleted", "plugins delete", "p", "1");
    change("blueprint-created", "blueprints upload", main, "-b", "b");
    change("deployment-created", "deployments create", "d", "-b", "b");
    change("deployment-updated", "deployments labels add", "team:blue", "d");
    once("deployment-updated", "deployments labels delete", "team", "d").succeeded();
    change(
        "schedule-created",
        "deployments schedule create",
        "d",
        "install",
        "-n",
        "s",
        "-s",
        "2999-01-01 00:00");
    change("schedule-updated", "deployments schedule disable", "d", "s");
    change("schedule-updated", "deployments schedule enable", "d", "s");
    change("schedule-deleted", "deployments schedule delete", "d", "s");
    change("deployment-deleted", "deployments delete", "d");
    change("blueprint-deleted", "blueprints delete", "b");
    change("execution-started", "install", main);
    change("execution-started", "deployments update", "shop", "-i", "word=b");
    String failed =
        once(
                "execution-started",
                "executions start",
                "execute_operation",
                "-d",
                "shop",
                "-p",
                "operation=ops.fail",
                "--task-retries",
                0,
                "--json")
            .json()
            .get("id")
            .asText();
    once("execution-resumed", "executions resume", failed).exited(1);
    cli.write("shop/fail.sh", "#!/bin/sh\ntouch '%s/running'\nsleep 60\n".formatted(folder));
    change("execution-started", "deployments update", "shop", main);
    CompletableFuture<CommandResult> running =
        CompletableFuture.supplyAsync(
            () ->
                cli.run(
                    "executions",
                    "start",
                    "execute_operation",
                    "-d",
                    "shop",
                    "-p",
                    "operation=ops.fail"));
    OrreryProcess.await(() -> Files.exists(folder.resolve("running")));
    String waiting =
        cli.query("executions", "list")
            .valueStream()
            .filter(each -> each.get("ended_at").isNull())
            .findFirst()
            .orElseThrow()
            .get("id")
            .asText();
    once("execution-cancelled", "executions cancel", waiting, "--kill");
    assertThat(running.join().status()).isNotZero();
    change("execution-started", "uninstall", "shop");
    assertRecorded(cli.query("audit", "--all"));
    once(
            "deployment-archived",
            "audit archive",
            "shop",
            folder.resolve("old.jsonl"),
            "--keep-days",
            0)
        .succeeded();
    assertRecorded(cli.query("audit", "--all"));

    change("deployment-deleted", "deployments delete", "shop");
    change("deployment-purged", "deployments purge", "shop");
    kindsByReason.values().remove("deployment-deleted");
    cli.run("backup", folder.resolve("backup")).succeeded();
    cli = new CliFixture(folder.resolve("elsewhere"));
    once("store-restored", "restore", folder.resolve("backup")).succeeded();
    assertRecorded(cli.query("audit", "--all"));
    assertThat(cli.query("audit", "--all", "--kind", "execution")).isEmpty();
    cli.run("audit", "verify", "--all").succeeded();

    assertThat(commandsUnder("", RootCommands.parser(new GlobalOptions(), List.of())))
        .filteredOn(command -> !CHANGES_NOTHING.matcher(command).matches())
        .as("commands that this test must try")
        .isSubsetOf(tried);
  }

  @Test
  void theRecordIsFilteredByAuthorKindAndTime() {
    cli = new CliFixture(folder);
    cli.run("secrets", "create", "a", "-s", "x", "--reason", "two\nlines").succeeded();
    cli.run("secrets", "delete", "a").succeeded();

    assertThat(
            cli.run("audit", "--all", "--by", USER, "--kind", "Secret").succeeded().out().lines())
        .hasSize(2)
        .first()
        .asString()
        .contains("secret-created a by " + USER + ": two");
    assertThat(cli.query("audit", "--all", "--kind", "secret-deleted,user")).hasSize(1);
    assertThat(cli.query("audit", "--all", "--by", "nobody")).isEmpty();
    assertThat(cli.query("audit", "--all", "--since", "2000-01-01", "--until", "2001-01-01"))
        .isEmpty();
    assertThat(cli.run("audit", "--all", "--kind", "secrets").exited(2).err())
        .contains("no kind of act");
  }

  private void assertRecorded(JsonNode acts) {
    kindsByReason.forEach(
        (reason, kind) ->
            assertThat(acts)
                .as(reason)
                .filteredOn(
                    act ->
                        act.get("reason").asText().equals(reason)
                            && act.get("kind").asText().equals(kind))
                .extracting(act -> act.get("requested_by").asText())
                .containsExactly(USER));
    assertThat(acts.toString()).doesNotContain("hush-hush");
    kindsByReason.clear();
  }

  /** Runs it twice with one key. */
  private void change(String kind, String command, Object... arguments) {
    Object[] keyed = ArrayUtils.addAll(arguments, "--idempotency-key", UUID.randomUUID());
    String reason = reasonFor(kind, command);
    run(command, keyed, reason).succeeded();
    run(command, keyed, reason).succeeded();
  }

  private CommandResult once(String kind, String command, Object... arguments) {
    return run(command, arguments, reasonFor(kind, command));
  }

  private String reasonFor(String kind, String command) {
    tried.add(command);
    String reason = command + " " + UUID.randomUUID();
    kindsByReason.put(reason, kind);
    return reason;
  }

  private CommandResult run(String command, Object[] arguments, String reason) {
    return cli.run(
        Stream.of(command.split(" ", -1), arguments, new Object[] {"--reason", reason})
            .flatMap(Stream::of)
            .toArray());
  }

  private static List<String> commandsUnder(String path, CommandLine parent) {
    List<String> found = new ArrayList<>();
    parent
        .getSubcommands()
        .forEach(
            (name, command) -> {
              if (command.getCommandSpec().userObject() instanceof CliCommand) {
                found.add(path + name);
              }
              found.addAll(commandsUnder(path + name + " ", command));
            });
    return found;
  }
}
