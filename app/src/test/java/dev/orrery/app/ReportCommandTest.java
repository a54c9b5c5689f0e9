package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class ReportCommandTest {
  @TempDir Path folder;

  @Test
  void anExportGivesTheSamePageAsTheStoreAndIsNeverReplacedByIt() throws IOException {
    Desk desk = new Desk(folder);
    Path export = folder.resolve("shop.jsonl");
    Path page = folder.resolve("shop.html");
    Path copy = folder.resolve("copy.html");
    desk.run("install", desk.blueprint("shop"), desk.work()).succeeded();
    desk.run("audit", "export", "shop", export).succeeded();

    desk.run("audit", "report", "shop", page).succeeded();
    desk.run("audit", "report", export, export).exited(2);
    desk.run("audit", "report", export, copy).succeeded();
    desk.run("audit", "report", "shop", folder.resolve("missing/shop.html")).exited(1);

    assertThat(Files.readString(page)).contains("The seals verify", "install #1");
    assertThat(copy).hasSameBinaryContentAs(page);
  }
}
