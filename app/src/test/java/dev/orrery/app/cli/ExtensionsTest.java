package dev.orrery.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Extensions;
import dev.orrery.api.Orrery;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.server.ServerFixture;
import dev.orrery.rest.access.Role;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.PluginProvider;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real jars, whose classes are not on the tests' class path. */
class ExtensionsTest {
  private static final String BLUEPRINT =
      """
    tosca_definitions_version: cloudify_dsl_1_5
    imports: [cloudify/types/types.yaml]
    plugins: {greeter: {executor: central_deployment_agent, install: false}}
    node_templates:
      a:
        type: cloudify.nodes.Root
        interfaces: {manners: {hello: greeter.hello}}
    workflows:
      welcome: greeter.welcome
    """;

  @TempDir static Path classes;
  @TempDir Path folder;
  private CliFixture cli;
  private Path blueprint;

  @BeforeAll
  static void compile() {
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString(),
                "src/test/resources/extensions/Acme.java");
    assertThat(status).isZero();
  }

  @BeforeEach
  void nameAFolder() throws IOException {
    cli = new CliFixture(folder);
    blueprint = cli.write("shop/blueprint.yaml", BLUEPRINT);
    cli.configure(settings());
    Files.createDirectories(folder.resolve("jars/lib"));
  }

  private String settings() {
    return "orrery.extensions { folder = \"%s/jars\", settings.work = \"%s\" }"
        .formatted(folder, folder);
  }

  private void packAll() throws IOException {
    jar("lib/library.jar", Map.of(), "Library");
    jar("workflows.jar", Map.of(Workflow.class, "\uFEFFacme.Acme$Greet # ours\r\n"), "Greet");
    jar(
        "plugins.jar",
        Map.of(PluginProvider.class, "acme.Acme$Greeters"),
        "Greeters",
        "Greeter",
        "Greet");
    cli.write("jars/._workflows.jar", "a resource fork");
  }

  private Path jar(String name, Map<Class<?>, String> services, String... members)
      throws IOException {
    Path file = folder.resolve("jars").resolve(name);
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
      for (String member :
          Stream.concat(Stream.of("Acme"), Stream.of(members).map("Acme$"::concat)).toList()) {
        out.putNextEntry(new ZipEntry("acme/" + member + ".class"));
        Files.copy(classes.resolve("acme/" + member + ".class"), out);
      }
      for (Map.Entry<Class<?>, String> service : services.entrySet()) {
        out.putNextEntry(new ZipEntry("META-INF/services/" + service.getKey().getName()));
        out.write(service.getValue().getBytes(UTF_8));
      }
    }
    return file;
  }

  @Test
  void commandsRunAJarsWorkflowsAndPluginsAndASimulationOnlyItsWorkflows() throws IOException {
    packAll();
    assertThat(cli.run("extensions", "list").succeeded().out())
        .contains("plugins.jar", "greeter", "workflows.jar", "greet");
    assertThat(cli.run("simulate", blueprint, "-w", "greet").succeeded().out())
        .contains("manners.hello");
    cli.run("install", blueprint).succeeded();
    for (String workflow : List.of("greet", "welcome")) {
      assertThat(
              cli.run("executions", "start", workflow, "-d", "shop", "--dry-run").succeeded().out())
          .contains("manners.hello");
    }
    assertThat(cli.trace()).isEmpty();

    cli.run("executions", "start", "greet", "-d", "shop").succeeded();
    cli.run("executions", "start", "welcome", "-d", "shop").succeeded();
    assertThat(cli.trace()).containsExactly("hello", "hello");

    Files.delete(folder.resolve("jars/lib/library.jar"));
    assertThat(cli.run("executions", "start", "greet", "-d", "shop").exited(1).err())
        .contains("workflows.jar", "needs the class acme.Acme$Library");
  }

  @Test
  @Tag("end-to-end")
  void aServersJarsCountAndAnExecutionWaitsForThoseThatHaveGone() throws Exception {
    packAll();
    Path hold = cli.write("hold", "");
    try (ServerFixture server = new ServerFixture(cli.data, settings())) {
      String token = server.tokenOf("ann", Role.ADMIN);
      CliFixture client = new CliFixture(folder);
      client.environment.put("ORRERY_TOKEN", token);
      Function<String, CommandResult> remote =
          words ->
              client.runExactly(
                  Stream.concat(
                          Stream.of("--server", server.address().toString()),
                          Stream.of(words.split("\\|")))
                      .toList());
      assertThat(remote.apply("extensions|list").succeeded().out()).contains("workflows.jar");
      remote.apply("install|" + blueprint).succeeded();
      assertThat(remote.apply("executions|start|greet|-d|shop|--dry-run").exited(1).err())
          .contains("the server has the workflow 'greet'", "workflows.jar");
      HttpResponse<String> simulated =
          HttpClient.newHttpClient()
              .send(
                  HttpRequest.newBuilder(
                          server.address().resolve("/orrery/v1/deployments/shop/simulations"))
                      .header("Authentication-Token", token)
                      .header("Content-Type", "application/json")
                      .POST(HttpRequest.BodyPublishers.ofString("{\"workflow_id\": \"greet\"}"))
                      .build(),
                  HttpResponse.BodyHandlers.ofString());
      assertThat(simulated.body()).contains("terminated", "manners.hello");
      remote.apply("executions|start|greet|-d|shop|--no-wait").succeeded();
    }
    Files.delete(hold);

    for (Map.Entry<String, String> gone :
        Map.of("workflows.jar", "no workflow 'greet'", "plugins.jar", "no plugin 'greeter'")
            .entrySet()) {
      Files.delete(folder.resolve("jars").resolve(gone.getKey()));
      assertThat(cli.run("resume").exited(1).err()).contains("cannot go on", gone.getValue());
      packAll();
    }
    assertThat(cli.trace()).isEmpty();
    cli.run("resume").succeeded();
    assertThat(cli.trace()).containsExactly("hello");
  }

  @Test
  void aJarThatCannotBeUsedIsNamed() throws IOException {
    refused(cli.write("jars/a.jar", "<html>"), "cannot be read as a jar");
    refused(cli.write("jars/lib/a.jar", ""), "cannot be read as a jar");
    refused(jar("a.jar", Map.of(), "Greet"), "lists no workflow and no plugin");
    refused(
        jar("a.jar", Map.of(Workflow.class, "acme.Gone")),
        "lists the class acme.Gone, and does not have it");
    refused(jar("a.jar", Map.of(Plugin.class, "acme.Acme$Greet"), "Greet"), "does not implement");
    refused(
        jar("a.jar", Map.of(Plugin.class, "acme.Acme$Greeter"), "Greeter"), "public constructor");
    refused(
        jar("a.jar", Map.of(Workflow.class, "acme.Acme$NeedsLibrary"), "Greet", "NeedsLibrary"),
        "needs the class acme.Acme$Library");
    refused(
        jar("a.jar", Map.of(Workflow.class, "acme.Acme$Install"), "Greet", "Install"),
        "a workflow named 'install', and Orrery has one built in");
    refused(
        jar("a.jar", Map.of(Plugin.class, "acme.Acme$Script"), "Greeter", "Script"),
        "a plugin named 'script', and Orrery has one built in");

    Path newer = jar("a.jar", Map.of(Workflow.class, "acme.Acme$Greet"), "Greet");
    try (FileSystem jar = FileSystems.newFileSystem(newer)) {
      byte[] code = Files.readAllBytes(jar.getPath("acme/Acme$Greet.class"));
      code[7] = 120; // The major version.
      Files.write(jar.getPath("acme/Acme$Greet.class"), code);
    }
    refused(newer, "built for a newer Java");

    Path first = jar("a-1.jar", Map.of(Workflow.class, "acme.Acme$Greet"), "Greet");
    refused(
        Files.copy(first, first.resolveSibling("a-2.jar")), "named 'greet', and so has '" + first);
  }

  private void refused(Path jar, String why) throws IOException {
    assertThat(cli.run("validate", blueprint).exited(1).err()).contains(jar.toString(), why);
    Files.delete(jar);
  }

  @Test
  void onlyAFolderThatTheSettingsNameIsLoaded() throws IOException {
    packAll();
    cli.configure("orrery.extensions.folder = gone");
    assertThat(cli.run("install", blueprint).exited(1).err())
        .contains("orrery.extensions.folder", folder.resolve("gone").toString());
    cli.configure("orrery.extensions.folder = \"\"");
    assertThat(cli.run("install", blueprint).exited(1).err()).contains("it is empty");
    cli.assertNothingStored();

    cli.configure("");
    assertThat(cli.query("extensions", "list")).isEmpty();
  }

  @Test
  void aFolderOfClassesCountsAsAJar() throws IOException {
    Files.writeString(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve(Workflow.class.getName()),
        "acme.Acme$Greet");

    try (Extensions loaded = Extensions.load(classes, ConfigFactory.empty())) {
      assertThat(loaded.workflows()).extracting(Workflow::name).containsExactly("greet");
    }
  }

  @Test
  @Tag("end-to-end")
  void aReplayListsWhatANewJarWouldLeaveWithoutItsCode() throws Exception {
    packAll();
    cli.run("install", blueprint).succeeded();
    cli.write("hold", "");
    try (ServerFixture server = new ServerFixture(cli.data, settings())) {
      cli.environment.put("ORRERY_TOKEN", server.tokenOf("ann", Role.ADMIN));
      cli.runExactly(
              List.of(
                  "--server",
                  server.address().toString(),
                  "executions",
                  "start",
                  "greet",
                  "-d",
                  "shop",
                  "--no-wait"))
          .succeeded();
    }
    Files.createDirectory(folder.resolve("jars/new"));

    for (Map.Entry<String, String> replaced :
        Map.of("workflows.jar", "no workflow 'greet'", "plugins.jar", "no plugin 'greeter'")
            .entrySet()) {
      Path changed =
          jar(
              "new/" + replaced.getKey(),
              Map.of(Workflow.class, "acme.Acme$Wave"),
              "Greet",
              "Wave");
      assertThat(cli.run("audit", "replay", "shop", "--workflow-from", changed).exited(5).out())
          .contains(replaced.getValue());
    }
  }

  @Test
  void anEngineThatCannotBeBuiltClosesItsJars() throws IOException {
    jar(
        "a.jar",
        Map.of(PluginProvider.class, "acme.Acme$Closing"),
        "Closing",
        "Closing$1",
        "Greeter",
        "Greet");

    assertThatThrownBy(Orrery.builder().config(ConfigFactory.parseString(settings()))::build)
        .hasMessageContaining("needs a storage");
    assertThat(folder.resolve("closed")).exists();
  }
}
