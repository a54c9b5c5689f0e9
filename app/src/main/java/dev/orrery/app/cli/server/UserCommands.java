package dev.orrery.app.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.RandomTokens;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.UserStore;
import dev.orrery.rest.view.JsonBuilder;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "users",
    description = "Create, list and delete those who may log in to a server.",
    subcommands = {
      UserCommands.Create.class,
      UserCommands.SetPassword.class,
      UserCommands.ShowAll.class,
      UserCommands.Delete.class
    })
public final class UserCommands {
  /** Where a new password comes from. */
  static final class Password {
    @Option(
        names = {"-p", "--password"},
        paramLabel = "PASSWORD",
        description = "The password (default: a generated one, shown once).")
    Optional<String> text = Optional.empty();

    @Option(
        names = "--password-stdin",
        description = "Read it from standard input, where other users cannot see it.")
    boolean piped;

    void give(
        String done,
        CliSession session,
        Function<String, CompletionStage<UserStore.Info>> request) {
      Optional<String> given = piped ? Optional.of(firstLine(session)) : text;
      String password = given.orElseGet(() -> RandomTokens.hex(12));
      UserStore.Info user = session.await(request.apply(password));
      if (given.isPresent()) {
        session.results().changed(done + " user " + user.name(), viewOf(user));
      } else {
        session
            .results()
            .changedWithPassword(done + " user " + user.name(), viewOf(user), password);
      }
    }

    private static String firstLine(CliSession session) {
      return new BufferedReader(new InputStreamReader(session.in(), UTF_8))
          .lines()
          .findFirst()
          .orElse("");
    }
  }

  private static Value.Dict viewOf(UserStore.Info user) {
    return new JsonBuilder()
        .text("username", user.name())
        .text("role", user.role().label())
        .time("created_at", user.createdAt())
        .build();
  }

  @Command(name = "create", description = "Add a user.")
  static final class Create implements CliCommand {
    @Parameters(paramLabel = "NAME", description = "The user's name.")
    String name;

    @Option(
        names = {"-r", "--role"},
        paramLabel = "ROLE",
        required = true,
        description = "admin, operator or viewer.")
    String role = "";

    @Mixin Password password;

    @Override
    public void run(CliSession session) {
      Role chosen =
          Stream.of(Role.ADMIN, Role.OPERATOR, Role.VIEWER)
              .filter(each -> each.label().equalsIgnoreCase(role))
              .findFirst()
              .orElseThrow(() -> CommandFailure.usage("--role is admin, operator or viewer"));
      password.give("Created", session, text -> session.users(true).create(name, chosen, text));
    }
  }

  @Command(
      name = "set-password",
      description = "Replace a user's password, and revoke their tokens.")
  static final class SetPassword implements CliCommand {
    @Parameters(paramLabel = "NAME", description = "The user.")
    String name;

    @Mixin Password password;

    @Override
    public void run(CliSession session) {
      password.give("Updated", session, text -> session.users(false).setPassword(name, text));
    }
  }

  @Command(name = "list", description = "List the users.")
  static final class ShowAll implements CliCommand {
    @Override
    public void run(CliSession session) {
      List<UserStore.Info> all = session.list(engine -> session.users(false).list());
      session.results().table(all, UserCommands::viewOf, "username", "role", "created_at");
    }
  }

  @Command(name = "delete", description = "Delete a user and their tokens.")
  static final class Delete implements CliCommand {
    @Parameters(paramLabel = "NAME", description = "The user.")
    String name;

    @Override
    public void run(CliSession session) {
      session.await(session.users(false).delete(name));
      session.results().changed("Deleted user " + name, "username", name);
    }
  }
}
