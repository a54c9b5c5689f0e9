package dev.orrery.persistence.store;

import dev.orrery.api.SecretInfo;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.store.RecordTable.Column;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.Safe;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The tables {@code data_keys} and {@code secrets}. */
record SqlSafe(Database database, RecordedWrites writes, Optional<Path> usualKeyFile)
    implements Safe {
  record Key(String id, String wrapped) {}

  static final RecordTable<Key> KEYS =
      new RecordTable<>(
          "data_keys",
          "id",
          Key::id,
          List.of(new Column<>("wrapped", Key::wrapped)),
          row -> new Key(row.getString("id"), row.getString("wrapped")));

  static final RecordTable<Secret> SECRETS =
      new RecordTable<>(
          "secrets",
          "id",
          secret -> secret.info().key(),
          List.of(
              new Column<>("encrypted", Secret::encrypted),
              new Column<>("is_hidden", secret -> secret.info().hidden()),
              new Column<>("created_by", secret -> secret.info().createdBy()),
              new Column<>("created_at", secret -> secret.info().createdAt().toEpochMilli()),
              new Column<>("updated_at", secret -> secret.info().updatedAt().toEpochMilli())),
          row ->
              new Secret(
                  new SecretInfo(
                      row.getString("id"),
                      row.getBoolean("is_hidden"),
                      row.getString("created_by"),
                      ColumnCodecs.instant(row, "created_at"),
                      ColumnCodecs.instant(row, "updated_at")),
                  row.getString("encrypted")));

  @Override
  public Safe with(Recording recording) {
    return new SqlSafe(database, writes.with(recording), usualKeyFile);
  }

  @Override
  public Optional<String> key(String id) {
    return database.read(sql -> KEYS.find(id, sql)).map(Key::wrapped);
  }

  @Override
  public String addKey(String id, String wrapped) {
    return database.writeDurably(
        sql ->
            KEYS.add(new Key(id, wrapped), sql)
                ? wrapped
                : KEYS.find(id, sql).orElseThrow().wrapped());
  }

  @Override
  public void rewrapKeys(BinaryOperator<String> rewrap) {
    writes.write(
        sql -> {
          for (Key key : KEYS.all(sql)) {
            KEYS.put(new Key(key.id(), rewrap.apply(key.id(), key.wrapped())), sql);
          }
          return true;
        });
  }

  @Override
  public boolean addSecret(Secret secret) {
    return writes.write(sql -> SECRETS.add(secret, sql));
  }

  @Override
  public void putSecret(Secret secret) {
    writes.write(sql -> SECRETS.put(secret, sql));
  }

  @Override
  public boolean removeSecret(String key) {
    return writes.write(sql -> SECRETS.remove("id", key, sql));
  }

  @Override
  public Optional<Secret> secret(String key) {
    return database.read(sql -> SECRETS.find(key, sql));
  }

  @Override
  public List<Secret> secrets() {
    return database.read(SECRETS::all);
  }
}
