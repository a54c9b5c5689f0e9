package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Orrery;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedEvent;
import dev.orrery.api.list.ResultPage;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresListsTest extends ListsContract {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  private final Map<String, String> urls = new HashMap<>();

  @Override
  Storage open(String name) {
    return PostgresServer.open(urls.computeIfAbsent(name, any -> POSTGRES.newDatabase()));
  }

  @Test
  void twoEnginesThatListAtOnceStoreEachRowOnce() throws IOException {
    try (Orrery other = engineOn(open("store"))) {
      for (int i = 0; i < 5; i++) {
        install("d" + i);
        CompletionStage<ResultPage<ListedEvent>> theirs = other.lists().events(ListQuery.where());
        assertThat(events()).isEqualTo(await(theirs).items());
      }
      List<Object> before = everything(other);
      await(orrery.lists().rebuild());
      assertThat(everything(other)).isEqualTo(before);
    }
  }
}
