package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.rest.access.Role;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

@EnabledIf(
    value = "dev.orrery.app.server.Browser#isInstalled",
    disabledReason = "needs chromium and chromium-driver")
@Tag("end-to-end")
class ConsoleTest extends WithServer {
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>&amp;</b>";

  private static final String BLUEPRINT =
      ShopBlueprint.HEAD.formatted("")
          + """
          inputs:
            folder: {type: string, description: Where the switches are.}
            db_password: {type: string, default: ''}
          outputs:
            phase: {value: {get_attribute: [db, phase]}}
          node_templates:
            db:
              type: cloudify.nodes.Root
              interfaces:
                cloudify.interfaces.lifecycle:
                  create: create.sh
                  start: {implementation: start.sh, inputs: {folder: {get_input: folder}}}
            web:
              type: cloudify.nodes.Root
              relationships: [{type: cloudify.relationships.connected_to, target: db}]
          """;

  private static Browser browser;

  @BeforeAll
  static void openBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void nothingWentWrongInThePage() {
    List<String> errors = browser.errors();
    browser.driver.get("about:blank");
    assertThat(errors).isEmpty();
  }

  private void logInAs(Role role, String place) {
    server.as(role);
    browser.open(server.address(), place);
    browser.logIn(role.label(), ServerFixture.PASSWORD);
    browser.sees("Log out");
  }

  /** The browser notes each refusal that it gets, also one that the page then explains. */
  private static void hasNoted(int status) {
    assertThat(browser.errors()).singleElement().asString().contains("status of " + status);
  }

  private void upload(String id, Path... files) {
    browser.press("Upload a blueprint");
    browser.type("Id", id);
    browser.type(
        "An archive", Stream.of(files).map(Path::toString).collect(Collectors.joining("\n")));
    browser.press("Upload");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void aDeploymentIsMadeWatchedRepairedAndWoundBack() throws IOException {
    Path broken = write("broken", "");
    write("gate", "");
    logInAs(Role.OPERATOR, "");
    browser.sees("There is no deployment yet");
    browser.driver.executeScript("window.neverReloaded = true");

    browser.press("Blueprints");
    upload(
        "shop",
        write("blueprint.yaml", BLUEPRINT),
        write("create.sh", "#!/bin/sh\nctx instance runtime-properties phase newborn\n"),
        write(
            "start.sh",
            """
            #!/bin/sh
            while [ -e "$folder/gate" ]; do sleep 0.05; done
            if [ -e "$folder/broken" ]; then echo "the disk is on fire" >&2; exit 3; fi
            ctx instance runtime-properties phase serving
            """));
    browser.press("Create a deployment");
    browser.sees("Where the switches are.");
    browser.type("folder", folder.toString());
    browser.type("db_password", ShopBlueprint.PASSWORD);
    browser.press("Create");
    browser.seesNode("db: uninitialized");
    browser.sees("********");
    assertThat(browser.text()).doesNotContain(ShopBlueprint.PASSWORD);

    browser.press("Start a workflow");
    browser.seesElement("select[name=workflow]");
    browser.press("Rehearse first");
    browser.sees("in the rehearsal", "2 operations", "history: 0 of 2");
    assertThat(client.list("executions", "workflow_id")).doesNotContain("install");
    browser.press("Start");
    browser.seesNode("db: starting");
    Files.delete(gate);
    browser.seesNode("db: failed");

    browser.press("install");
    browser.sees("Why it failed", "the disk is on fire");
    browser.seesElement(".attempt.bad");
    browser.type("Search the log", "no line says this");
    browser.sees("No line fits.");
    Files.delete(broken);
    browser.press("Resume");
    browser.press("Resume the execution");
    browser.sees("completed");
    browser.seesElement(".attempt.good.critical");
    browser.seesElement(".timeline .pause");

    browser.press("shop");
    browser.seesNode("web: started");
    browser.chooseNode("db");
    browser.sees("serving", "by start on db_", "for operator", "verified over");
    browser.type("Moment", Keys.HOME);
    browser.seesNode("db: uninitialized");
    client
        .get("/orrery/v1/deployments/shop/audit/moments")
        .valueStream()
        .takeWhile(moment -> !moment.get("operation").asText().endsWith(".start"))
        .forEach(moment -> browser.type("Moment", Keys.ARROW_RIGHT));
    browser.sees("newborn", "by create on db_");
    browser.press("Compare with another moment");
    browser.sees("Before", "newborn", "serving");
    browser.type("Moment", Keys.ARROW_LEFT);
    browser.sees("Back to now");
    browser.press("Play");
    browser.seesNo("Back to now");
    assertThat(browser.driver.executeScript("return window.neverReloaded")).isEqualTo(true);
  }

  @Test
  void aBlueprintsErrorsShowAtTheirLinesAndWhatWasTypedStays() throws IOException {
    logInAs(Role.OPERATOR, "#/blueprints");
    Path file = write("shop.yaml", BLUEPRINT.replace("target: db", "target: dbb"));

    upload("shop", file, write("create.sh", ""), write("start.sh", ""));

    browser.sees("shop.yaml:17:", "target: dbb", "did you mean 'db'?");
    browser.seesElement(".problem.located");
    hasNoted(400);
    write("shop.yaml", BLUEPRINT);
    browser.type(
        "An archive",
        Stream.of("shop.yaml", "create.sh", "start.sh")
            .map(name -> folder.resolve(name).toString())
            .collect(Collectors.joining("\n")));
    browser.press("Upload");
    browser.press("Create a deployment");
    browser.sees("Where the switches are.");
  }

  @Test
  void markupInEveryFieldStaysText() throws InterruptedException {
    String blueprint =
        ShopBlueprint.HEAD.formatted("")
            + """
            description: "description@"
            inputs:
              "input@": {description: "hint@", default: "default@", display_label: "label@"}
              choice: {default: "one@", constraints: [{valid_values: ["one@", "two@"]}]}
            outputs: {"output@": {value: "result@"}}
            capabilities: {"capability@": {value: "able@"}}
            workflows:
              "workflow@":
                mapping: default_workflows.cloudify.plugins.workflows.install
            relationships: {"link@": {derived_from: cloudify.relationships.depends_on}}
            node_types:
              "type@":
                derived_from: cloudify.nodes.Root
                properties: {"property@": {default: "value@"}}
                interfaces: {cloudify.interfaces.lifecycle: {create: create.sh}}
            node_templates:
              "node@": {type: "type@", relationships: [{type: "link@", target: other}]}
              other: {type: cloudify.nodes.Root}
            """;
    String script =
        "#!/bin/sh\nctx instance runtime-properties 'key@' 'kept@'\necho 'line@'\nexit 1\n";
    client
        .upload(
            "marked",
            ApiClient.zip(
                "blueprint.yaml", blueprint.replace("@", MARKUP),
                "create.sh", script.replace("@", MARKUP)),
            "{}")
        .is(201);
    client
        .send(
            "PUT deployments/marked",
            "{'blueprint_id': 'marked', 'display_name': 'name@', 'labels': [{'team': 'team@'}]}"
                .replace("@", MARKUP))
        .is(201);
    client.ended(client.start("marked", "workflow" + MARKUP));

    logInAs(Role.OPERATOR, "#/blueprints");
    seesAsText("description");
    browser.press("Create a deployment");
    seesAsText("label", "hint", "two");
    browser.press("Close");
    browser.press("Deployments");
    seesAsText("name", "team", "workflow");
    browser.type("Search names and labels", "team" + MARKUP);
    browser.press("name" + MARKUP);
    seesAsText("output", "result", "capability", "able", "input", "default");
    browser.chooseNode("node");
    seesAsText("node", "type", "link", "property", "value", "key", "kept");
    browser.press("Compare with the beginning");
    browser.sees("Before");
    browser.press("workflow" + MARKUP);
    browser.sees("Why it failed");
    seesAsText("line", "node");
    browser.open(
        server.address(),
        "#/deployments/" + URLEncoder.encode("id" + MARKUP, UTF_8).replace("+", "%20"));
    seesAsText("id");
    hasNoted(404);
  }

  private static void seesAsText(String... fields) {
    browser.sees(Stream.of(fields).map(field -> field + MARKUP).toArray(String[]::new));
    assertThat(browser.driver.findElements(By.cssSelector("img[src=x]"))).isEmpty();
  }

  @Test
  void aViewerFollowsASharedLinkAndSeesNoAction() throws Exception {
    Files.createFile(gate);
    ShopBlueprint.deploy(client, "shop", gate);
    client.start("shop", "install");

    logInAs(Role.VIEWER, "#/deployments/shop?node=web");

    browser.seesNode("db: starting");
    browser.sees("connected to");
    assertThat(buttons()).doesNotContain("Start a workflow", "Delete").contains("Play");
    browser.press("install");
    browser.seesElement(".attempt");
    browser.sees("running", "starting");
    assertThat(buttons()).containsExactly("Dark", "Log out");
    browser.press("Blueprints");
    browser.sees("A shop.");
    assertThat(buttons()).containsExactly("Dark", "Log out");
    browser.press("Log out");
    browser.sees("Password");
    Files.delete(gate);
  }

  /** They are read in one step, since the page may be redrawn between two. */
  private static List<String> buttons() {
    Object lines =
        browser.driver.executeScript(
            "return [...document.querySelectorAll('button')].map(b => b.innerText).join('\\n')");
    return String.valueOf(lines).lines().toList();
  }

  @Test
  void cancellingAndUninstallingAskFirst() throws Exception {
    Files.createFile(gate);
    ShopBlueprint.deploy(client, "shop", gate);
    logInAs(Role.OPERATOR, "#/executions/" + client.start("shop", "install"));

    browser.sees("starting");
    browser.press("Cancel");
    browser.press("Kill");
    browser.sees("cancelled");
    browser.press("shop");
    browser.press("Start a workflow");
    browser.type("Workflow", "uninstall");
    browser.sees("ignore_failure");
    browser.press("Start");
    browser.sees("Run uninstall on shop?");
    assertThat(client.list("executions", "workflow_id")).doesNotContain("uninstall");
    browser.press("Run uninstall");
    browser.seesNode("db: deleted");
  }

  @Test
  void valuesAreStoredAndShownAsTyped() {
    String certificate = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n";
    String blueprint =
        ShopBlueprint.HEAD.formatted("")
            + """
            data_types: {endpoint: {properties: {port: {type: integer}, release: {type: string}}}}
            inputs:
              big: {type: integer}
              release: {default: '1.9'}
              code: {type: string}
              ratio: {type: float, default: 1.0}
              suffix: {type: string, default: prod}
              prefix: {type: string}
              certificate: {type: string}
              api: {type: endpoint}
              wipe: {default: true}
              untouched: {default: 9007199254740995}
            node_templates: {app: {type: cloudify.nodes.Root}}
            """;
    client.upload("typed", ApiClient.zip("blueprint.yaml", blueprint), "{}").is(201);
    logInAs(Role.OPERATOR, "#/blueprints");

    browser.press("Create a deployment");
    browser.type("big", "9007199254740993");
    browser.type("release", "1.10");
    browser.type("code", "007");
    browser.type("ratio", "2.0");
    browser.type("suffix", "");
    browser.type("Empty text for prefix", Keys.SPACE);
    browser.type("certificate", certificate);
    browser.type("api", "{port: 80, release: 2.50}");
    browser.type("wipe", "false");
    browser.press("Create");

    browser.sees(
        "big\n9007199254740993\n",
        "release\n1.10\n",
        "code\n007\n",
        "ratio\n2.0\n",
        "suffix\n\"\"\n",
        certificate,
        "9007199254740995");
    assertThat(client.get("deployments/typed").get("inputs").toString().replace('"', '\''))
        .isEqualTo(
            "{'big':9007199254740993,'release':'1.10','code':'007','ratio':2.0,'suffix':'',"
                + "'prefix':'','certificate':'%s',".formatted(certificate.replace("\n", "\\n"))
                + "'api':{'port':80,'release':'2.50'},'wipe':false,'untouched':9007199254740995}");
  }

  @Test
  void tenTabsStayLiveAndKillIsSent() throws Exception {
    Files.createFile(gate);
    ShopBlueprint.deploy(client, "shop", gate);
    String execution = client.start("shop", "install");
    logInAs(Role.OPERATOR, "#/executions/" + execution);
    String first = browser.driver.getWindowHandle();
    List<String> others = new ArrayList<>();
    try {
      while (others.size() < 9) {
        others.add(browser.driver.switchTo().newWindow(WindowType.TAB).getWindowHandle());
        browser.open(server.address(), "#/deployments/shop");
        browser.seesNode("db: starting");
      }
      browser.driver.switchTo().window(first);
      browser.press("Cancel");
      browser.press("Kill");
      browser.sees("cancelled");
      for (String tab : others) {
        browser.driver.switchTo().window(tab);
        browser.sees("cancelled");
      }
    } finally {
      others.forEach(tab -> browser.driver.switchTo().window(tab).close());
      browser.driver.switchTo().window(first);
    }
  }

  @Test
  void theHistoryFollowsARunningExecution() throws Exception {
    Path second = Files.createFile(folder.resolve("second gate"));
    Files.createFile(gate);
    String more =
        """
          cache:
            type: cloudify.nodes.Root
            relationships: [{type: cloudify.relationships.depends_on, target: db}]
            interfaces:
              cloudify.interfaces.lifecycle:
                start: {implementation: start.sh, inputs: {gate: "%s", word: w}}
        """;
    client.upload("shop", ShopBlueprint.archive(more.formatted(second)), "{}").is(201);
    ShopBlueprint.deploy(client, "shop", gate);
    String log = "/orrery/v1/executions/" + client.start("shop", "install") + "/log?only=output";
    logInAs(Role.VIEWER, "#/deployments/shop");
    browser.seesNode("db: starting");
    browser.sees("not sealed yet");
    browser.press("Compare with the beginning");
    browser.sees("Before");

    Files.delete(gate);
    browser.seesNode("cache: starting");
    browser.seesNode("web: started");
    OrreryProcess.await(() -> client.get(log + "&instance=cache").get("total").asInt() > 0);
    browser.sees("p5432");
    seesTheWholeHistory();

    browser.type("Moment", Keys.HOME);
    browser.sees("Back to now");
    Files.delete(second);
    browser.seesNo("not sealed yet");
    seesTheWholeHistory();
  }

  private void seesTheWholeHistory() {
    String audit = "/orrery/v1/deployments/shop/audit/";
    browser.seesElement("[type=range][max='%d']".formatted(client.get(audit + "moments").size()));
    browser.sees("over %d events".formatted(client.get(audit + "verify").get("events").asInt()));
  }

  @Test
  void aRehearsalsVerdictGoesWhenAParameterChanges() throws InterruptedException {
    ShopBlueprint.deploy(client, "shop", gate);
    client.run("shop", "install");
    logInAs(Role.OPERATOR, "#/deployments/shop");
    browser.press("Start a workflow");
    browser.type("Workflow", "scale");
    browser.type("scalable_entity_name", "web");
    browser.type("delta", "2");
    browser.press("Rehearse first");
    browser.sees("in the rehearsal");

    browser.type("delta", Keys.BACK_SPACE);

    browser.seesNo("in the rehearsal");
  }

  @Test
  void thePageSaysWhenTheServerIsAwayAndGoesOnWhenItIsBack() throws InterruptedException {
    ShopBlueprint.deploy(client, "shop", gate);
    logInAs(Role.VIEWER, "#/deployments/shop");
    browser.sees("verified over");
    int port = server.address().getPort();

    server.close();
    browser.sees("The server does not answer");
    browser.seesNode("db: uninitialized");
    server = new ServerFixture(folder.resolve("data"), "orrery.server.port = " + port);
    server.as(Role.ADMIN).run("shop", "install");

    browser.seesNode("web: started");
    browser.seesNo("The server does not answer");
    assertThat(browser.errors()).allMatch(each -> each.contains("Failed to load resource"));
  }

  @Test
  void anotherSiteChangesNothingAndScriptsCannotReadTheCookie() throws IOException {
    ShopBlueprint.deploy(client, "shop", gate);
    logInAs(Role.ADMIN, "");
    assertThat(browser.driver.executeScript("return document.cookie")).isEqualTo("");
    assertThat(browser.driver.manage().getCookieNamed("orrery-session").getSameSite())
        .isEqualTo("Strict");
    // Another port of this host: the closest that a stranger can come, and it gets the cookie sent.
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.start();
    try {
      browser.driver.get("http://127.0.0.1:" + other.getAddress().getPort());
      browser.driver.executeAsyncScript(
          """
          const [url, done] = arguments;
          const post = {method: 'POST', credentials: 'include', body: '{"deployment_id": "shop", "workflow_id": "install"}'};
          Promise.allSettled([fetch(url, {...post, mode: 'no-cors'}), fetch(url, {...post, headers: {'X-Orrery-Console': '1'}})]).then(() => done());
          """,
          server.address().resolve("/api/v3.1/executions").toString());
    } finally {
      other.stop(0);
    }

    assertThat(browser.errors()).anyMatch(each -> each.contains("CORS"));
    assertThat(client.list("executions", "workflow_id")).doesNotContain("install");
  }
}
