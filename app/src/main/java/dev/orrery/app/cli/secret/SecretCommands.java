package dev.orrery.app.cli.secret;

import dev.orrery.api.SecretInfo;
import dev.orrery.api.SecretUser;
import dev.orrery.api.Secrets;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.SharedViews;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "secrets",
    description = "Keep the values that blueprints read with get_secret.",
    subcommands = {
      SecretCommands.Create.class,
      SecretCommands.Update.class,
      SecretCommands.ShowAll.class,
      SecretCommands.Show.class,
      SecretCommands.Delete.class,
      SecretCommands.RotateKey.class
    })
public final class SecretCommands {
  private static final String USERS = "users";

  private static void reportUpdate(CliSession session, SecretInfo stored) {
    List<SecretUser> users = session.await(session.engine().secrets().users(stored.key()));
    session
        .results()
        .changed(
            "Updated secret " + stored.key() + linesOf(users, SecretCommands::stalenessOf),
            SharedViews.secret().of(stored).with(USERS, SharedViews.secretUser().ofAll(users)));
  }

  private static String stalenessOf(SecretUser user) {
    int stale = user.staleInstanceIds().size();
    return stale == 0
        ? "no instance is stale"
        : "%s stale until the next 'deployments update'"
            .formatted(stale == 1 ? "1 instance is" : stale + " instances are");
  }

  private static String linesOf(List<SecretUser> users, Function<SecretUser, String> consequence) {
    return users.stream()
        .map(
            each ->
                "\n  used by %s: %s"
                    .formatted(PrintableText.line(each.describe()), consequence.apply(each)))
        .collect(Collectors.joining());
  }

  @Command(name = "create", description = "Store a secret, from -s, -f or standard input.")
  static final class Create implements CliCommand {
    @Parameters(paramLabel = "KEY", description = "Its name.")
    String key;

    @Option(
        names = {"-u", "--update-if-exists"},
        description = "Replace the value of one that exists.")
    boolean replace;

    @Option(names = "--hidden-value", description = "Set Cloudify's is_hidden_value.")
    boolean hidden;

    @Mixin SecretValue value;

    @Override
    public void run(CliSession session) {
      String text = value.read(session);
      Secrets secrets = session.engineForNewData().secrets();
      Optional<SecretInfo> was = replace ? Futures.find(secrets.get(key)) : Optional.empty();
      SecretInfo stored =
          session.await(
              was.isPresent()
                  ? secrets.update(key, text, hidden || was.get().hidden())
                  : secrets.create(key, text, hidden, session.user()));
      if (was.isPresent()) {
        reportUpdate(session, stored);
      } else {
        session.results().changed("Created secret " + key, SharedViews.secret().of(stored));
      }
    }
  }

  @Command(name = "update", description = "Replace a secret's value.")
  static final class Update implements CliCommand {
    @Parameters(paramLabel = "KEY", description = "The secret.")
    String key;

    @Mixin SecretValue value;

    @Override
    public void run(CliSession session) {
      String text = value.read(session);
      Secrets secrets = session.engine().secrets();
      SecretInfo stored =
          session.await(secrets.update(key, text, session.await(secrets.get(key)).hidden()));
      reportUpdate(session, stored);
    }
  }

  @Command(name = "list", description = "List secrets, without their values.")
  static final class ShowAll implements CliCommand {
    @Override
    public void run(CliSession session) {
      List<SecretInfo> all = session.list(engine -> engine.secrets().list());
      session
          .results()
          .table(all, SharedViews.secret()::of, "key", "created_by", "created_at", "updated_at");
    }
  }

  @Command(name = "get", description = "Show a secret and its value.")
  static final class Show implements CliCommand {
    @Parameters(paramLabel = "KEY", description = "The secret.")
    String key;

    @Override
    public void run(CliSession session) {
      Secrets secrets = session.engine().secrets();
      Value.Dict fields = SharedViews.secret().of(session.await(secrets.get(key)));
      session.results().object(fields.with("value", Value.of(session.await(secrets.value(key)))));
    }
  }

  @Command(name = "delete", description = "Delete a secret.")
  static final class Delete implements CliCommand {
    @Parameters(paramLabel = "KEY", description = "The secret.")
    String key;

    @Option(
        names = {"-f", "--force"},
        description = "Delete it even if deployments read it.")
    boolean force;

    @Override
    public void run(CliSession session) {
      Secrets secrets = session.engine().secrets();
      List<SecretUser> users =
          force ? Futures.find(secrets.users(key)).orElse(List.of()) : List.of();
      session.await(force ? secrets.delete(key) : secrets.deleteUnused(key));
      session
          .results()
          .changed(
              "Deleted secret "
                  + key
                  + linesOf(users, any -> "what reads it fails until it is created again"),
              Value.Dict.EMPTY
                  .with("key", Value.of(key))
                  .with(USERS, SharedViews.secretUser().ofAll(users)));
    }
  }

  @Command(
      name = "rotate-key",
      description = "Change to a new master key. The key file keeps the old one.")
  static final class RotateKey implements CliCommand {
    @Override
    public void run(CliSession session) {
      session.awaitFully(session.engine().secrets().rotateKey());
      session
          .results()
          .changed(
              "The key file holds a new master key, so back it up again. It keeps the old key for earlier backups.",
              Value.Dict.EMPTY);
    }
  }
}
