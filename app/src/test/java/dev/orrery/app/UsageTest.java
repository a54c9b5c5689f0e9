package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          instal                                 | did you mean 'install'?
          install                                | 'FILE'
          install x --task-retries many          | --task-retries
          install x --task-retries -2            | --task-retries must be
          install x --task-retry-interval NaN    | --task-retry-interval must be
          install x --concurrency 0              | --concurrency must be
          deployments                            | Commands:
          deployments create x                   | --blueprint-id
          plan                                   | needs a FILE
          graph                                  | either a FILE or -d
          events list                            | needs -d
          --server somewhere deployments list    | either --data or --server
          users create ann --role king           | admin, operator or viewer
          simulate                               | either a FILE or -d
          simulate x --runs 0                    | --runs must be
          """)
  void wrongUsageIsNamedAndExitsWithTwo(String line, String expected) {
    Outcome outcome = desk.run((Object[]) line.split(" ", -1)).exited(2);
    assertThat(outcome.err()).contains(expected);
    assertThat(outcome.out()).isEmpty();
    assertThat(desk.data).doesNotExist();
  }

  @Test
  void anAddressOfAServerNeedsItsScheme() {
    assertThat(
            desk.runExactly(List.of("--server", "//127.0.0.1:1", "deployments", "list"))
                .exited(2)
                .err())
        .contains("reads like http://");
  }

  @Test
  void aWrongAddressOfADatabaseIsRefused() {
    desk.environment.put("ORRERY_JDBC_URL", "something");
    assertThat(desk.run("deployments", "list").exited(1).err()).contains("jdbc:postgresql://");
  }

  @Test
  void helpListsEveryCommandAndNeedsNoArguments() {
    assertThat(desk.run("--help").succeeded().out())
        .contains("install", "node-instances", "events");
    assertThat(desk.run("executions", "start", "-h").succeeded().out()).contains("--task-retries");
  }

  @Test
  void readingMakesNoDataFolder() {
    for (String noun : List.of("blueprints", "deployments", "executions", "node-instances")) {
      assertThat(desk.query(noun, "list").toString()).isEqualTo("[]");
      desk.run(noun, "get", "x").exited(1);
    }
    assertThat(desk.run("resume").succeeded().err()).contains("Nothing to resume");
    assertThat(desk.run("uninstall", "x").exited(1).err()).contains("nothing is stored in");
    assertThat(desk.data).doesNotExist();
  }

  @Test
  void onlyDebugShowsAStackTrace() {
    assertThat(desk.run("plan", "missing.yaml").exited(1).err())
        .isEqualTo("error: there is no file or folder 'missing.yaml'\n");
    assertThat(desk.run("plan", "missing.yaml", "--debug").err()).contains("\tat ");
  }
}
