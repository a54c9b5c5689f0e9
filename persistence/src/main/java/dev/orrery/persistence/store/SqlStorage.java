package dev.orrery.persistence.store;

import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.journal.EventTable;
import dev.orrery.persistence.journal.JournalPlugins;
import dev.orrery.persistence.journal.SqlJournal;
import dev.orrery.persistence.list.SqlProjections;
import dev.orrery.spi.storage.BlobRemoval;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.HistoryRemoval;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.Logs;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Safe;
import dev.orrery.spi.storage.Snapshots;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.storage.WorkFiles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.pekko.actor.typed.ActorSystem;

/** All the storage ports on one database. */
public final class SqlStorage implements Storage {
  /** How many numbers six letters or digits can spell. */
  private static final long SIX_CHARACTERS = 36L * 36 * 36 * 36 * 36 * 36;

  private final Database database;
  private final boolean inFolder;
  private final Safe safe;
  private final EventTable events;
  private final SqlJournal journal;
  private final JournalPlugins journals;

  // A random start, so that two stores give their instances different ids.
  private final SqlCounter numbers =
      new SqlCounter("numbers", ThreadLocalRandom.current().nextLong(SIX_CHARACTERS));

  public SqlStorage(Database database, Optional<Path> usualKeyFile) {
    safe = new SqlSafe(database, new RecordedWrites(database), usualKeyFile);
    this.database = database;
    inFolder = usualKeyFile.isPresent();
    events = new EventTable(database, ListingWriter::apply);
    journal = new SqlJournal(database, true);
    journals = new JournalPlugins(events);
  }

  @Override
  public JournalPlugin journalFor(ActorSystem<?> system) {
    return journals.offerTo(system);
  }

  @Override
  public void claim(boolean shared) {
    database.claim(shared);
  }

  @Override
  public void listen(Listener listener) {
    database.listen(listener);
  }

  @Override
  public void runPatiently(Runnable task) {
    database.runThroughOutage(task);
  }

  public Database database() {
    return database;
  }

  @Override
  public Optional<Path> folder() {
    return safe.usualKeyFile().map(file -> file.toAbsolutePath().getParent());
  }

  @Override
  public History history() {
    return events;
  }

  @Override
  public Optional<Journal> journal() {
    return Optional.of(journal);
  }

  @Override
  public Blobs blobs() {
    return new SqlBlobs(database);
  }

  @Override
  public Optional<BlobRemoval> blobRemoval() {
    return Optional.of(new SqlBlobRemoval(database, !inFolder));
  }

  @Override
  public Optional<WorkFiles> workFiles() {
    return Optional.of(new SqlWorkFiles(database));
  }

  @Override
  public Optional<HistoryRemoval> historyRemoval() {
    return Optional.of(new SqlHistoryRemoval(database));
  }

  @Override
  public Optional<Projections> projections() {
    return Optional.of(new SqlProjections(database, journal, new SqlLogs(database)::between));
  }

  @Override
  public Snapshots snapshots() {
    return new SqlSnapshots(database);
  }

  @Override
  public Catalog catalog() {
    return new SqlCatalog(database, new RecordedWrites(database));
  }

  @Override
  public Safe safe() {
    return safe;
  }

  @Override
  public Documents documents() {
    return new SqlDocuments(database, new RecordedWrites(database));
  }

  @Override
  public Logs logs() {
    return new SqlLogs(database);
  }

  @Override
  public long reserveNumbers(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("cannot reserve " + count + " numbers");
    }
    return database.write(sql -> numbers.add(count, sql)) - count;
  }

  @Override
  public void close() {
    journals.withdraw();
    database.close();
  }
}
