package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.app.cli.Cli;
import dev.orrery.app.cli.session.InterruptHandler;
import dev.orrery.app.cli.session.ProcessContext;
import dev.orrery.app.terminal.Terminal;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.persistence.api.Storages;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.rpc.RpcMethod;
import java.io.BufferedReader;
import java.io.File;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.io.Writer;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plants secrets by every way in, and looks for them by every way out. Routes, calls and commands
 * are taken from the product's own tables, so a new one is searched without being listed. One that
 * the search cannot get an answer from fails the test.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PlantedSecretsTest {
  /** The name of a blueprint, a deployment, a secret and a schedule. */
  private static final String SHOP = "shop";

  private static final String FOLLOW = "events follow";

  /** A deployment whose blueprint has no sensitive value written in it. */
  private static final String PLAIN = "plain";

  /** The blueprint's files hold these, so the store does too, and so may an operator's output. */
  private static final Set<String> WRITTEN =
      Set.of("LEAK_default", "LEAK_literal", "LEAK_workflowdefault", "LEAK_comment", "LEAK_file");

  /** They are documented to show an operator the values. */
  private static final Set<String> REVEALING =
      Set.of(
          "install",
          "secrets get",
          "deployments outputs",
          "deployments capabilities",
          "node-instances get",
          "node-instances list");

  private Path folder;
  private ServerFixture server;
  private final LeakFinder printedWhilePlanting = new LeakFinder();
  private String execution;
  private String instance;
  private String viewersToken;
  private String adminsToken;

  private record Printed(int status, String text) {}

  @BeforeAll
  void plant(@TempDir Path temporary) throws Exception {
    folder = temporary;
    server = new ServerFixture(folder.resolve("data"), "");
    adminsToken = server.tokenOf("admin", Role.ADMIN);
    viewersToken = server.tokenOf("viewer", Role.VIEWER);
    ApiClient admin = server.as(Role.ADMIN);
    Path shop = folder.resolve(SHOP);
    FileUtils.copyDirectory(new File("src/test/resources/blueprints/planted"), shop.toFile());
    Files.writeString(shop.resolve("values.yaml"), "file_password: LEAK_inputsfile\n");

    plantBy("users create ann --role viewer -p LEAK_user");
    plantBy("secrets create shop -s LEAK_secret");
    admin.send("PUT secrets/json", "{'value': '{\\'password\\': \\'LEAK_field\\'}'}").is(200);
    admin.send(
        "POST provider/context",
        "{'name': 'p', 'context': {'cloud': {'password': 'LEAK_provider'}}}");
    plantBy(
        "install %s/blueprint.yaml -i %s/values.yaml -i apiToken=LEAK_input -i pin=LEAK_hidden -i url=pg://u:LEAK_url@db/x"
            .formatted(shop, shop));
    plantBy("deployments update shop -i apiToken=LEAK_update");
    plantBy("deployments labels add shop:shop shop");
    plantBy(
        "deployments schedule create shop execute_operation -n shop -s +4h -p {\"operation\":\"ops.print\",\"operation_kwargs\":{\"password\":\"LEAK_schedule\"}}");
    instance = admin.list("node-instances", "id").get(0);
    admin
        .send(
            "PATCH node-instances/" + instance,
            "{'version': 999, 'runtime_properties': {'seen': 1, 'root_password': 'LEAK_patch'}}")
        .is(200);
    admin
        .send(
            "POST deployment-updates/shop/update/initiate",
            "{'inputs': {'pin': 'LEAK_restupdate'}}")
        .is(200);
    for (String update : admin.list("deployment-updates", "execution_id")) {
      admin.ended(update);
    }
    execution =
        admin
            .send(
                "POST executions",
                "{'deployment_id': 'shop', 'workflow_id': 'execute_operation', 'parameters': {'operation': 'ops.print', 'operation_kwargs': {'password': 'LEAK_parameter', 'fail': 'yes'}}}")
            .is(201)
            .get("id")
            .asText();
    assertThat(admin.ended(execution).get("error").asText()).contains(Sensitives.MASK);
    admin
        .upload(
            PLAIN,
            ApiClient.zip(
                "blueprint.yaml",
                ShopBlueprint.HEAD.formatted("")
                    + "inputs: {password: {}}\nnode_templates: {a: {type: cloudify.nodes.Root}}"),
            "{}")
        .is(201);
    admin
        .send(
            "PUT deployments/plain",
            "{'blueprint_id': 'plain', 'inputs': {'password': 'LEAK_rest'}}")
        .is(201);
  }

  private void plantBy(String line) {
    Printed printed = run(adminsToken, line);
    assertThat(printed.status()).as(printed.text()).isZero();
    if (!line.startsWith("install")) {
      printedWhilePlanting.search(line, printed.text().getBytes(UTF_8));
    }
  }

  @AfterAll
  void stop() {
    server.close();
  }

  @Test
  void noRouteGivesAViewerAny() throws Exception {
    ApiClient viewer = server.as(Role.VIEWER);
    LeakFinder leaks = new LeakFinder();
    Set<Route> unanswered = new LinkedHashSet<>();
    List<String> ids =
        List.of(SHOP, PLAIN, execution, instance, viewer.list("deployment-updates", "id").get(0));
    for (Route route : server.routes()) {
      if (route.role() == Role.VIEWER && !route.path().contains("/calls/")) {
        unanswered.add(route);
      }
      String ownToken = viewer.send("POST tokens", "{}").is(200).get("id").asText();
      for (String id :
          route.path().contains("{")
              ? Stream.concat(ids.stream(), Stream.of(ownToken)).toList()
              : List.of(SHOP)) {
        for (String query :
            List.of(
                "",
                "?deployment_id=shop&_get_data=true",
                "?from=first&property=seen&node=app&execution_id=%s&instance=%s"
                    .formatted(execution, instance))) {
          String path = route.path().replaceAll("\\{\\w+}", id) + query;
          if (ask(viewer, route.method(), path, leaks) < 300) {
            unanswered.remove(route);
          }
        }
      }
    }

    assertThat(leaks.found).isEmpty();
    assertThat(unanswered).isEmpty();
  }

  private int ask(ApiClient viewer, String method, String path, LeakFinder leaks) throws Exception {
    HttpRequest request =
        viewer
            .to(path)
            .method(method, HttpRequest.BodyPublishers.ofString(method.equals("GET") ? "" : "{}"))
            .build();
    HttpResponse<InputStream> response =
        ApiClient.HTTP.send(request, HttpResponse.BodyHandlers.ofInputStream());
    try (InputStream body = response.body()) {
      boolean endless = response.headers().firstValue("X-Accel-Buffering").isPresent();
      if (!endless) {
        leaks.search(method + " " + path, body.readAllBytes());
      } else if (path.endsWith("/shop/stream") || path.endsWith("/feed")) {
        // The others tell only what happens from now on.
        Iterator<String> lines =
            new BufferedReader(new InputStreamReader(body, ISO_8859_1)).lines().iterator();
        for (String line = "";
            !(line.contains("execution-ended") && line.contains(execution));
            line = lines.next()) {
          leaks.search(path, line.getBytes(ISO_8859_1));
        }
      }
    }
    return response.statusCode();
  }

  @Test
  void noCallGivesAViewerAnyWhateverDigestItNames() {
    ApiClient viewer = server.as(Role.VIEWER);
    LeakFinder leaks = new LeakFinder();
    Set<String> unanswered = new TreeSet<>();
    for (RpcMethod method : server.calls().all()) {
      if (method.role() == Role.VIEWER) {
        unanswered.add(method.path());
      }
      for (String arguments : argumentsFor(method)) {
        ApiClient.Reply reply =
            viewer.send(
                "POST /orrery/v1/calls/" + method.path(),
                "{'arguments': [%s]}".formatted(arguments));
        leaks.search(method.path(), reply.text().getBytes(ISO_8859_1));
        if (reply.status() == 200) {
          unanswered.remove(method.path());
        } else if (reply.status() == 403) {
          break;
        }
      }
    }

    assertThat(leaks.found).isEmpty();
    assertThat(unanswered).isEmpty();
  }

  /** Every combination of likely values. */
  private List<String> argumentsFor(RpcMethod method) {
    List<String> lists = List.of("");
    for (Class<?> parameter : method.sent()) {
      lists =
          lists.stream()
              .flatMap(
                  before ->
                      valuesFor(parameter)
                          .map(value -> before.isEmpty() ? value : before + "," + value))
              .toList();
    }
    return lists;
  }

  private Stream<String> valuesFor(Class<?> parameter) {
    BlueprintInfo blueprint = Futures.await(server.engine.blueprints().get(SHOP));
    return switch (parameter.getSimpleName()) {
      case "String" -> Stream.of(SHOP, execution, instance, firstStream()).map("'%s'"::formatted);
      case "Digest" -> Stream.of(blueprint.plan(), blueprint.files()).map("'%s'"::formatted);
      case "Moment" -> Stream.of("{'@type': 'First'}", "{'@type': 'Latest'}");
      case "EventFilter" -> Stream.of("{'types': []}");
      case "ListQuery" -> Stream.of("{'conditions': [], 'sorts': [], 'offset': 0, 'size': 100}");
      case "ValuePath" -> Stream.of("['\\'root_password\\'']");

      case "List" -> Stream.of("[]");
      case "Long" -> Stream.of("0");
      default -> Stream.of("{}");
    };
  }

  private String firstStream() {
    List<String> streams = new ArrayList<>();
    Futures.await(server.engine.audit(SHOP)).rows(row -> streams.add(row.stream()));
    return streams.get(0);
  }

  @Test
  void noCommandPrintsOrWritesAny() throws IOException {
    LeakFinder toViewer = new LeakFinder();
    LeakFinder toAdmin = printedWhilePlanting;
    Path written = Files.createDirectory(folder.resolve("written"));
    List<String> readers = new ArrayList<>();
    for (String command : commandsBelow("")) {
      String line = command + requiredArgumentsOf(command, written);
      for (String form : List.of(line, line + " --json")) {
        Printed printed = run(viewersToken, form);
        toViewer.search(form, printed.text().getBytes(UTF_8));
        toViewer.searchFiles(written);
        if (printed.status() == 0) {
          readers.add(command);
          if (!REVEALING.contains(command)) {
            toAdmin.search(form, run(adminsToken, form).text().getBytes(UTF_8));
            toAdmin.searchFiles(written);
          }
        }
        FileUtils.cleanDirectory(written.toFile());
      }
    }

    assertThat(toViewer.found).isEmpty();
    toAdmin.found.keySet().removeAll(WRITTEN);
    assertThat(toAdmin.found).isEmpty();
    assertThat(readers)
        .contains(
            "audit",
            "audit state",
            "audit diff",
            "audit why",
            "audit verify",
            "audit report",
            "blueprints get",
            "events list");
    assertThat(run(viewersToken, "audit export shop " + written.resolve("e")).text())
        .contains("needs the role operator");
    assertThat(run(viewersToken, "audit export plain " + written.resolve("e")).status()).isZero();
  }

  /** Read from the help. A server would never return. */
  private List<String> commandsBelow(String group) {
    String listed = StringUtils.substringAfter(run("", group + " --help").text(), "Commands:");
    List<String> names =
        Pattern.compile("(?m)^  ([a-z-]+)")
            .matcher(listed)
            .results()
            .map(name -> name.group(1))
            .toList();
    Stream<String> below =
        names.stream()
            .filter(name -> !name.equals("serve"))
            .flatMap(name -> commandsBelow(group + " " + name).stream());
    return Stream.concat(Stream.of(group.strip()), below).filter(name -> !name.isEmpty()).toList();
  }

  private String requiredArgumentsOf(String command, Path written) {
    Matcher usage =
        Pattern.compile("Usage: orrery " + command + "(.*(?:\\n {8,}.*)*)")
            .matcher(run("", command + " --help").text());
    assertThat(usage.find()).as(command).isTrue();
    Map<String, String> likely =
        Map.of(
            "EXECUTION",
            execution,
            "INSTANCE",
            instance,
            "FROM",
            "first",
            "TO",
            "latest",
            "PROPERTY",
            "root_password",
            "FILE",
            written.resolve("file").toString(),
            "FILE.html",
            written.resolve("page.html").toString());
    String required = usage.group(1).replaceAll("\\[(?:[^\\[\\]]|\\[[^]]*])*]|\\.\\.\\.", "");
    return Pattern.compile("[A-Z][\\w.]+")
            .matcher(required)
            .replaceAll(label -> likely.getOrDefault(label.group(), SHOP))
        + (command.equals("events list") ? " -d shop" : "")
        + (command.equals("audit verify") ? " shop" : "")
        + (command.equals(FOLLOW) ? " --after 0" : "");
  }

  @Test
  void theStoreHoldsOnlyThoseThatTheBlueprintsFilesHold() throws IOException {
    LeakFinder leaks = new LeakFinder();
    // The backup has what the database's file holds deflated.
    Storages.backUp(server.storage, folder.resolve("data/backup"));
    leaks.searchFiles(folder.resolve("data"));

    assertThat(leaks.found).containsOnlyKeys(WRITTEN);
  }

  private Printed run(String token, String line) {
    StringWriter text = new StringWriter();
    boolean endless = line.startsWith(FOLLOW) && line.contains("--after");
    // It ends after its first page, as it does when its reader leaves.
    Writer pipe =
        new FilterWriter(text) {
          @Override
          public void flush() throws IOException {
            if (text.toString().contains("Following")) {
              throw new IOException("closed");
            }
          }
        };
    int status =
        Cli.run(
            new ProcessContext(
                "orrery",
                List.of(line.strip().split("\\s+")),
                Map.of("ORRERY_SERVER", server.address().toString(), "ORRERY_TOKEN", token),
                Optional.empty(),
                InputStream.nullInputStream(),
                new Terminal(endless ? pipe : text, text, false),
                new InterruptHandler()));
    return new Printed(endless ? 0 : status, text.toString());
  }
}
