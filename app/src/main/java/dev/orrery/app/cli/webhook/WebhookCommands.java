package dev.orrery.app.cli.webhook;

import dev.orrery.api.notification.CreatedWebhook;
import dev.orrery.api.notification.NotificationType;
import dev.orrery.api.notification.WebhookRequest;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.LabelText;
import dev.orrery.rest.view.WebhookViews;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "webhooks",
    description = "Have a server tell other programs what happens.",
    subcommands = {
      WebhookCommands.Create.class,
      WebhookCommands.ShowAll.class,
      WebhookCommands.Show.class,
      WebhookCommands.Delete.class
    })
public final class WebhookCommands {
  @Command(
      name = "create",
      description = "Add a webhook, and show the secret that signs what it is sent.")
  static final class Create implements CliCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "Its name.")
    String id;

    @Parameters(
        index = "1",
        paramLabel = "URL",
        description = "Where to post. The setting orrery.webhooks.allowed-urls must allow it.")
    String url;

    @Option(
        names = {"-t", "--type"},
        paramLabel = "TYPE",
        split = ",",
        description = "Only these, such as execution-failed,health-changed (default: all).")
    List<String> types = new ArrayList<>();

    @Option(
        names = {"-l", "--label"},
        paramLabel = "KEY:VALUE",
        description = "Only for deployments that have all these labels.")
    List<String> labels = new ArrayList<>();

    @Option(
        names = "--secret-file",
        paramLabel = "FILE",
        description = "A file with the secret, 'whsec_' and Base64 (default: a new one).")
    Optional<Path> secretFile = Optional.empty();

    @Override
    public void run(CliSession session) {
      var request =
          new WebhookRequest(
              id,
              url,
              NotificationType.named(types),
              LabelText.labels(labels),
              secretFile.map(Create::read));
      CreatedWebhook created =
          session.awaitFully(session.engineForNewData().webhooks().create(request));
      String secret =
          secretFile.isPresent() ? "" : ". Its secret is shown only this once: " + created.secret();
      session
          .results()
          .changed("Created webhook " + id + secret, WebhookViews.created().of(created));
      if (!session.isRemote()) {
        session
            .terminal()
            .note("Notifications are sent only while 'serve' runs. Until then they wait.");
      }
    }

    private static String read(Path file) {
      try {
        return Files.readString(file);
      } catch (IOException e) {
        throw CommandFailure.because(
            "cannot read '%s' (%s)".formatted(file, e.getClass().getSimpleName()));
      }
    }
  }

  @Command(name = "list", description = "List webhooks, with what each still waits for.")
  static final class ShowAll implements CliCommand {
    @Override
    public void run(CliSession session) {
      session
          .results()
          .table(
              session.list(engine -> engine.webhooks().list()),
              WebhookViews.webhook()::of,
              "id",
              "origin",
              "pending",
              "lag_seconds",
              "last_error");
    }
  }

  @Command(name = "get", description = "Show a webhook, without its secret.")
  static final class Show implements CliCommand {
    @Parameters(paramLabel = "NAME", description = "The webhook.")
    String id;

    @Override
    public void run(CliSession session) {
      session
          .results()
          .object(WebhookViews.webhook().of(session.await(session.engine().webhooks().get(id))));
    }
  }

  @Command(name = "delete", description = "Delete a webhook, with what it has not been sent.")
  static final class Delete implements CliCommand {
    @Parameters(paramLabel = "NAME", description = "The webhook.")
    String id;

    @Override
    public void run(CliSession session) {
      session.await(session.engine().webhooks().delete(id));
      session.results().changed("Deleted webhook " + id, "id", id);
    }
  }
}
