package dev.orrery.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  private CliFixture cli;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    cli = new CliFixture(folder);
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
    CommandResult outcome = cli.run((Object[]) line.split(" ", -1)).exited(2);
    assertThat(outcome.err()).contains(expected);
    assertThat(outcome.out()).isEmpty();
    assertThat(cli.data).doesNotExist();
  }

  @Test
  void anAddressOfAServerNeedsItsScheme() {
    assertThat(
            cli.runExactly(List.of("--server", "//127.0.0.1:1", "deployments", "list"))
                .exited(2)
                .err())
        .contains("reads like http://");
  }

  @Test
  void aWrongAddressOfADatabaseIsRefused() {
    cli.environment.put("ORRERY_JDBC_URL", "something");
    assertThat(cli.run("deployments", "list").exited(1).err()).contains("jdbc:postgresql://");
  }

  @Test
  void helpListsEveryCommandAndNeedsNoArguments() {
    assertThat(cli.run("--help").succeeded().out()).contains("install", "node-instances", "events");
    assertThat(cli.run("executions", "start", "-h").succeeded().out()).contains("--task-retries");
  }

  @Test
  void readingMakesNoDataFolder() {
    for (String noun : List.of("blueprints", "deployments", "executions", "node-instances")) {
      assertThat(cli.query(noun, "list").toString()).isEqualTo("[]");
      cli.run(noun, "get", "x").exited(1);
    }
    assertThat(cli.run("resume").succeeded().err()).contains("Nothing to resume");
    assertThat(cli.run("uninstall", "x").exited(1).err()).contains("nothing is stored in");
    assertThat(cli.data).doesNotExist();
  }

  @Test
  void onlyDebugShowsAStackTrace() {
    assertThat(cli.run("plan", "missing.yaml").exited(1).err())
        .isEqualTo("error: there is no file or folder 'missing.yaml'\n");
    assertThat(cli.run("plan", "missing.yaml", "--debug").err()).contains("\tat ");
  }
}
