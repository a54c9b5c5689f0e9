package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.pekko.http.javadsl.server.Directives;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Cookie;

@EnabledIf(
    value = "dev.orrery.app.server.Browser#isInstalled",
    disabledReason = "needs chromium and chromium-driver")
@Tag("end-to-end")
class EmbeddedConsoleTest {
  @Test
  void theConsoleFollowsThePlatformsLogIn(@TempDir Path folder) throws Exception {
    try (PlatformFixture platform = new PlatformFixture(folder.resolve("data"));
        Browser browser = new Browser()) {
      ApiClient admin = platform.as("admin");
      ShopBlueprint.deploy(admin, "shop", folder.resolve("gate"));
      browser.open(platform.root.resolve("/platform/orrery"), "#/deployments/shop");
      browser.sees("No access", "Log in to the platform");
      browser.seesNo("Password");
      assertThat(browser.errors()).singleElement().asString().contains("status of 401");

      browser.driver.manage().addCookie(new Cookie("sid", "operator"));
      browser.press("Try again");
      browser.sees("team/operator", "shop");
      browser.seesNo("Log out");
      browser.press("Start a workflow");
      browser.press("Start");
      browser.sees("completed");
      assertThat(admin.list("executions?workflow_id=install", "created_by"))
          .containsExactly("team%2Foperator");
      browser.open(platform.address, "#/deployments/shop");
      browser.seesNode("db: started");
      admin.run("shop", "uninstall");
      browser.seesNode("db: deleted");
      // A WebSocket or a file that had failed would be among them.
      assertThat(browser.errors()).isEmpty();

      // To a cookie, another port of this host is the same site.
      browser.open(platform.serve(Directives.complete("another page")), "");
      browser.driver.executeAsyncScript(
          "fetch(arguments[0], {method: 'POST', mode: 'no-cors', credentials: 'include', body: arguments[1]}).finally(arguments[2])",
          platform.address + "api/v3.1/executions",
          "{\"deployment_id\": \"shop\", \"workflow_id\": \"install\"}");
      assertThat(browser.errors()).anyMatch(error -> error.contains("status of 403"));
      assertThat(admin.list("executions?workflow_id=install", "id")).hasSize(1);

      browser.open(platform.address, "");
      browser.sees("team/operator", "shop");
      platform.redirects = true;
      browser.press("Blueprints");
      browser.sees("No access");
      browser.press("Try again");
      browser.sees("the platform's own page");
    }
  }
}
