package dev.orrery.app.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class ReportCommandTest {
  @TempDir Path folder;

  @Test
  void anExportGivesTheSamePageAsTheStoreAndIsNeverReplacedByIt() throws IOException {
    CliFixture cli = new CliFixture(folder);
    Path export = folder.resolve("shop.jsonl");
    Path page = folder.resolve("shop.html");
    Path copy = folder.resolve("copy.html");
    cli.run("install", cli.blueprint("shop"), cli.work()).succeeded();
    cli.run("audit", "export", "shop", export).succeeded();

    cli.run("audit", "report", "shop", page).succeeded();
    cli.run("audit", "report", export, export).exited(2);
    cli.run("audit", "report", export, copy).succeeded();
    cli.run("audit", "report", "shop", folder.resolve("missing/shop.html")).exited(1);

    assertThat(Files.readString(page)).contains("The seals verify", "install #1");
    assertThat(copy).hasSameBinaryContentAs(page);
  }
}
